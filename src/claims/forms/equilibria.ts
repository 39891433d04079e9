import { aimsOf } from '../../analysis/equilibria/optimum.ts';
import { compareRisks } from '../../analysis/probe/comparison.ts';
import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import { allowedProfile, type Profile, partOf } from '../../analysis/probe/joint-models.ts';
import { risksOf } from '../../analysis/probe/measures.ts';
import { findRivals } from '../../analysis/witnesses/rivals.ts';
import type { Model } from '../../learning/model.ts';
import { meanEach } from '../../math/statistics.ts';
import { addScaled, mean, scale } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import {
  type Bench,
  type CaseValues,
  type Claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
} from '../claim.ts';
import { labelled } from '../expectation.ts';
import { type AboutModel, type AnyModel, claimOfNoGain, finalistsOf } from './no-gain.ts';
import { SEARCHING, samplesAt, scoutingRandom, scoutingSeeds } from './scouting.ts';
import { type GainsOn, screen } from './screening.ts';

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
  { variesBySeed, within, player }: { variesBySeed: boolean; within: number; player?: number },
): Promise<RivalModel[]> {
  const [{ risk }] = aimsOf(probe, player);
  const gainsOn: GainsOn = async (seeds) => async (rival) =>
    scale((await compareRisks(probe, model, rival, scoutingSeeds(seeds), { risk })).rises, -1);
  for (;;) {
    const { found, visited } = await findRivals(probe, model, scoutingRandom(), player);
    const finalists = finalistsOf(found, model);
    // Agents may be slower to settle under a rival that lies far away.
    const isFar = finalists[0].some((value, axis) => Math.abs(value - model[axis]) > probe.scaleAt(model)[axis] / 10);
    if (isFar && (await probe.settle(finalists.slice(0, 1)))) continue;
    const screened = await screen(
      { found: finalists, visited, samples: await samplesAt(probe, model) },
      within,
      gainsOn,
    );
    const rivals = screened.map((profile) => ({ profile, isLearnt: true, player }));
    if (!variesBySeed) return rivals;
    // The search weighed all of the probe's seeds, so the move starts from the mean of their models.
    const ends = await Promise.all(probe.seeds.map((seed) => probe.finalProfile(seed)));
    return [...rivals, { ...rivals[0], profile: finalists[0], from: meanEach(ends as Model[]) }];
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
        return rivalsOf(probe, model as Model, {
          variesBySeed: form.model === undefined,
          within: inCase(form.within, params),
        });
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
      async scout(probe, model, params) {
        probe.requireVectors('isNashAmongPlatforms');
        const rivals: RivalModel[] = [];
        const about = { variesBySeed: form.model === undefined, within: inCase(form.within, params) };
        // In turn, since each search may lengthen the probe's burn-in.
        for (const player of probe.players.keys())
          rivals.push(...(await rivalsOf(probe, model as Model, { ...about, player })));
        return rivals;
      },
      measure: gainsFrom,
    },
  );
