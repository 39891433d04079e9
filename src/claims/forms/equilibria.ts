import { aimsOf } from '../../analysis/equilibria/optimum.ts';
import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import { type Profile, partOf } from '../../analysis/probe/joint-models.ts';
import { gapsOf, risksOf } from '../../analysis/probe/measures.ts';
import { findLeastGaps } from '../../analysis/witnesses/least-gap.ts';
import { findRivals } from '../../analysis/witnesses/rivals.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import type { Found } from '../../math/search.ts';
import { distance, mean } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import {
  type Bench,
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
} from '../claim.ts';
import { atLeast, atMost, labelled } from '../expectation.ts';
import { type AboutRisk, probing, SEARCHING, scoutingRandom } from './scouting.ts';

type AnyModel = object | number | string | boolean;

interface AboutGain<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** The largest gain in risk that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

interface AboutModel<P extends Params, G extends Given> extends AboutGain<P, G> {
  /** With several platforms, their models end to end. Default: those that the run ends on. */
  model?: PerCase<AnyModel, CaseValues<P, G>>;
}

interface Gains<Values, Finalists> {
  of: string;
  scout(probe: DistributionProbe, model: Profile, params: Values): Promise<Finalists>;
  measure(probe: DistributionProbe, model: Profile, finalists: Finalists, bench: Bench): Promise<number[]>;
}

/** A claim that no gain that can be found at a model exceeds the tolerance. */
function claimOfNoGain<P extends Params, G extends Given, Finalists>(
  { model, within, wait, samples, ...statement }: AboutModel<P, G>,
  gains: Gains<CaseValues<P, G>, Finalists>,
): Claim<P> {
  const modelOf = async (probe: DistributionProbe, params: CaseValues<P, G>) =>
    inCase(model, params) ?? probe.finalProfile(probe.seeds[0]);
  return claim<P, G>({
    ...statement,
    experiment: probing<CaseValues<P, G>, Finalists>({
      wait,
      samples,
      async scout(probe, params) {
        const own = await modelOf(probe, params);
        await probe.settle([own]);
        return gains.scout(probe, own, params);
      },
      measure: async (probe, finalists, params, bench) =>
        gains.measure(probe, await modelOf(probe, params), finalists, bench),
    }),
    expect: (params) => labelled(gains.of, atMost(inCase(within, params))),
  });
}

const gapsAt = async (probe: DistributionProbe, model: Profile, release = false) =>
  gapsOf(await probe.read(model, { gap: true, release }, [probe.seeds[0]]));

/** On the data that a model brings about, the best refit does no better, judged on samples that it has not seen. */
export const isStable = <P extends Params, G extends Given = NothingGiven>(form: AboutModel<P, G>): Claim<P> =>
  claimOfNoGain(form, {
    of: 'the risk that a refit saves',
    scout: async () => undefined,
    measure: (probe, model) => gapsAt(probe, model),
  });

/** The best, and the next that lies well apart from it: noise may have ranked two valleys wrongly. */
function finalistsOf(found: readonly Found[], origin: Model): Model[] {
  if (found.length === 0)
    throw new InputError('No model could be measured: no samples come, or the loss is not finite.');
  const [best, ...others] = found.map(({ point }) => point);
  return [best, ...others.filter((other) => distance(other, best) > distance(best, origin) / 2).slice(0, 1)];
}

/** Whatever model is deployed, a refit saves more than `within`. */
export function hasNoStablePoint<P extends Params, G extends Given = NothingGiven>(form: AboutGain<P, G>): Claim<P> {
  const { within, wait, samples, ...statement } = form;
  return claim<P, G>({
    ...SEARCHING,
    ...statement,
    experiment: probing<CaseValues<P, G>, Model[]>({
      wait,
      samples,
      async scout(probe, params) {
        probe.requireVectors('hasNoStablePoint');
        await probe.settle([probe.start]);
        for (;;) {
          const found = await findLeastGaps(probe, scoutingRandom(), inCase(within, params) / 10);
          const finalists = finalistsOf(found, probe.start);
          // Agents may be slower to settle at the points found than at the start.
          if (!(await probe.settle(finalists))) return finalists;
        }
      },
      measure: async (probe, models) => (await Promise.all(models.map((model) => gapsAt(probe, model, true)))).flat(),
    }),
    expect(params) {
      const least = inCase(within, params);
      if (least > 0) return labelled('the risk that a refit saves at the most stable model', atLeast(least));
      throw new InputError(`\`within\` must be the largest gain that counts as stable, above 0, but is ${least}.`);
    },
  });
}

/** What may be deployed instead. One that a search found is as learnt, and is yet to be released. */
interface RivalModel {
  profile: Profile;
  isLearnt: boolean;
  /** The platform that deviates alone. */
  player?: number;
}

async function rivalsOf(probe: DistributionProbe, model: Model, player?: number): Promise<RivalModel[]> {
  for (;;) {
    const found = await findRivals(probe, model, scoutingRandom(), player);
    const finalists = finalistsOf(found, model);
    // Agents may be slower to settle under a rival that lies far away.
    const isFar = finalists[0].some((value, axis) => Math.abs(value - model[axis]) > probe.scaleAt(model)[axis] / 10);
    if (!isFar || !(await probe.settle(finalists.slice(0, 1))))
      return finalists.map((profile) => ({ profile, isLearnt: true, player }));
  }
}

function gainsFrom(
  probe: DistributionProbe,
  model: Profile,
  rivals: readonly RivalModel[],
  bench: Bench,
): Promise<number[]> {
  const read = (profile: Profile, release: boolean) => probe.read(profile, { release }, [probe.seeds[0]]);
  const own = read(model, false);
  const readRival = async (component: number, profile: Profile, isLearnt: boolean) => {
    const readings = await read(profile, isLearnt);
    if (bench.onRival && probe.hasVectors) {
      const held = readings[0].map(({ deployed }, at) => ({
        at: 0,
        deploy: deployed,
        hold: true,
        platform: probe.players[at].name,
      }));
      bench.onRival(component, {
        interventions: [...(bench.inputs.interventions ?? []), ...held],
        insteadOf: model as Model,
      });
    }
    return readings;
  };
  return Promise.all(
    rivals.map(async ({ profile, isLearnt, player }, component) => {
      if (player === undefined) {
        const [before, after] = (await Promise.all([own, readRival(component, profile, isLearnt)])).map(risksOf);
        return mean(before) - mean(after);
      }
      // The others stay where this seed has them, which need not be where the scout had.
      const { offset } = probe.players[player];
      const moved = partOf(profile as Model, probe.players[player]);
      const deviation = (model as Model).toSpliced(offset, moved.length, ...moved);
      const [{ risk }] = aimsOf(probe, player);
      const [[before], [after]] = await Promise.all([own, readRival(component, deviation, isLearnt)]);
      return risk(before) - risk(after);
    }),
  );
}

interface IsOptimal<P extends Params, G extends Given> extends AboutModel<P, G> {
  /** Default: the best that a search of all allowed models finds. */
  rivals?: PerCase<readonly AnyModel[], CaseValues<P, G>>;
}

/** No rival, once deployed, has a lower risk than the model. */
export function isOptimal<P extends Params, G extends Given = NothingGiven>(form: IsOptimal<P, G>): Claim<P> {
  const { rivals, ...rest } = form;
  return claimOfNoGain<P, G, RivalModel[]>(
    { ...(!rivals && SEARCHING), ...rest },
    {
      of: 'the risk that a rival saves',
      async scout(probe, model, params) {
        if (rivals) return inCase(rivals, params).map((profile) => ({ profile, isLearnt: false }));
        probe.requireVectors('Without `rivals`, isOptimal');
        return rivalsOf(probe, model as Model);
      },
      measure: gainsFrom,
    },
  );
}

/** No platform lowers its own risk by any other allowed model, while the others keep theirs. */
export const isNashAmongPlatforms = <P extends Params, G extends Given = NothingGiven>(
  form: AboutModel<P, G>,
): Claim<P> =>
  claimOfNoGain<P, G, RivalModel[]>(
    { ...SEARCHING, ...form },
    {
      of: 'the risk that a deviation saves',
      async scout(probe, model) {
        probe.requireVectors('isNashAmongPlatforms');
        const rivals: RivalModel[] = [];
        // In turn, since each search may lengthen the probe's burn-in.
        for (const player of probe.players.keys()) rivals.push(...(await rivalsOf(probe, model as Model, player)));
        return rivals;
      },
      measure: gainsFrom,
    },
  );
