import { aimsOf } from '../../analysis/equilibria/optimum.ts';
import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import { allowedProfile, type Profile, partOf } from '../../analysis/probe/joint-models.ts';
import { gapsOf, refitsOf, risksOf, totals } from '../../analysis/probe/measures.ts';
import { findLeastGaps } from '../../analysis/witnesses/least-gap.ts';
import { findRivals } from '../../analysis/witnesses/rivals.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import type { Found } from '../../math/search.ts';
import { meanEach } from '../../math/statistics.ts';
import { addScaled, distance, mean } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import {
  alongRange,
  type Bench,
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
} from '../claim.ts';
import { atLeast, atMost, type Expectation, type Expected, labelled } from '../expectation.ts';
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
  expect(noGain: Expectation): Expected;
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
    expect: (params) => gains.expect(atMost(inCase(within, params))),
  });
}

const FEW_SAMPLES = 'The refit is too noisy to show what the best model would save. Give more `samples`.';

/**
 * What a refit saves on held-out samples, and what the best model would. A refit to half of the samples loses by its own
 * noise twice what a refit to all of them gains by it on those very samples, so the two together cancel that out.
 */
async function gapsAt(probe: DistributionProbe, model: Profile, release = false) {
  // A platform's own way of fitting need not minimize the loss, and its noise is part of what it is.
  const refit = probe.hasVectors && !probe.players.some(({ altersFits }) => altersFits);
  const read = (models?: Model[]) => probe.read(model, { gap: true, refit, release, models }, [probe.seeds[0]]);
  const readings = await read();
  const [heldOut] = gapsOf(readings);
  // That ratio holds only for a smooth risk.
  if (!refit || !Number.isFinite(heldOut) || readings[0].some(({ isRough }) => isRough))
    return { heldOut, best: heldOut };
  const [inSample] = totals(await read(refitsOf(readings)), ({ risk, risks }) => risk - risks[0]);
  return { heldOut, best: (heldOut + 2 * inSample) / 3 };
}

/** On the data that a model brings about, the best refit does no better, judged on samples that it has not seen. */
export const isStable = <P extends Params, G extends Given = NothingGiven>(form: AboutModel<P, G>): Claim<P> =>
  claimOfNoGain(form, {
    expect: (noGain) => [
      labelled('the risk that a refit saves', noGain),
      { ...labelled('the risk that the best model saves', noGain), doubt: FEW_SAMPLES },
    ],
    scout: async () => undefined,
    async measure(probe, model) {
      const { heldOut, best } = await gapsAt(probe, model);
      return [heldOut, best];
    },
  });

/** The best, and the next that lies well apart from it: noise may have ranked two valleys wrongly. */
function finalistsOf(found: readonly Found[], origin: Model): Model[] {
  if (found.length === 0)
    throw new InputError('No model could be measured: no samples come, or the loss is not finite.');
  const [best, ...others] = found.map(({ point }) => point);
  return [best, ...others.filter((other) => distance(other, best) > distance(best, origin) / 2).slice(0, 1)];
}

/** The share of runs in which noise may make a model look stable. */
const MOST_STABLE = 0.2;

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
      async measure(probe, [first, second = first], params) {
        const gaps = await Promise.all([first, second].map((model) => gapsAt(probe, model, true)));
        const looksStable = gaps.some(({ best }) => best < inCase(within, params) / 4);
        return [
          ...gaps.flatMap(({ best, heldOut }) => [best, heldOut]),
          alongRange(form.range, Number(looksStable), params),
        ];
      },
    }),
    expect(params) {
      const least = inCase(within, params);
      if (!(least > 0))
        throw new InputError(`\`within\` must be the largest gain that counts as stable, above 0, but is ${least}.`);
      const gain = labelled('the risk that a refit saves at the most stable model', atLeast(least));
      const each = [gain, { ...gain, doubt: FEW_SAMPLES }];
      const share = atMost(alongRange(form.range, MOST_STABLE, params));
      const doubt = 'No model is stable on average, but in many runs one is. Seeds may differ in where it lies.';
      return [...each, ...each, { ...labelled('the share of runs in which a model looks stable', share), doubt }];
    },
  });
}

/** What may be deployed instead. One that a search found is as learnt, and is yet to be released. */
interface RivalModel {
  profile: Profile;
  isLearnt: boolean;
  /** The platform that deviates alone. */
  player?: number;
  /** The rival is the same move from each seed's own model as `profile` is from this one. */
  from?: Model;
}

/** A model that is learnt suits its own seed's crowd, and may beat any fixed rival, though a move from it would pay. */
async function rivalsOf(
  probe: DistributionProbe,
  model: Model,
  variesBySeed: boolean,
  player?: number,
): Promise<RivalModel[]> {
  for (;;) {
    const found = await findRivals(probe, model, scoutingRandom(), player);
    const finalists = finalistsOf(found, model);
    // Agents may be slower to settle under a rival that lies far away.
    const isFar = finalists[0].some((value, axis) => Math.abs(value - model[axis]) > probe.scaleAt(model)[axis] / 10);
    if (isFar && (await probe.settle(finalists.slice(0, 1)))) continue;
    const rivals = finalists.map((profile) => ({ profile, isLearnt: true, player }));
    if (!variesBySeed) return rivals;
    // The search weighed all of the probe's seeds, so the move starts from the mean of their models.
    const ends = await Promise.all(probe.seeds.map((seed) => probe.finalProfile(seed)));
    return [...rivals, { ...rivals[0], from: meanEach(ends as Model[]) }];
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
    rivals.map(async ({ profile: found, isLearnt, player, from }, component) => {
      const move = from && addScaled(found as Model, from, -1);
      const profile = move ? allowedProfile(probe.players, addScaled(model as Model, move, 1)) : found;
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
      expect: (noGain) => labelled('the risk that a rival saves', noGain),
      async scout(probe, model, params) {
        if (rivals) return inCase(rivals, params).map((profile) => ({ profile, isLearnt: false }));
        probe.requireVectors('Without `rivals`, isOptimal');
        return rivalsOf(probe, model as Model, form.model === undefined);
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
      expect: (noGain) => labelled('the risk that a deviation saves', noGain),
      async scout(probe, model) {
        probe.requireVectors('isNashAmongPlatforms');
        const rivals: RivalModel[] = [];
        // In turn, since each search may lengthen the probe's burn-in.
        for (const player of probe.players.keys())
          rivals.push(...(await rivalsOf(probe, model as Model, form.model === undefined, player)));
        return rivals;
      },
      measure: gainsFrom,
    },
  );
