import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import type { Profile } from '../../analysis/probe/joint-models.ts';
import { gapsOf, refitsOf, totals } from '../../analysis/probe/measures.ts';
import { isUsable } from '../../analysis/stable/drift.ts';
import { GAP } from '../../analysis/stable/level-risk.ts';
import { findLeastGaps } from '../../analysis/witnesses/least-gap.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { meanEach } from '../../math/statistics.ts';
import { scale } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { alongRange, type CaseValues, type Claim, claim, type Given, inCase, type NothingGiven } from '../claim.ts';
import { atLeast, atMost, labelled } from '../expectation.ts';
import { type AboutGain, type AboutModel, claimOfNoGain, finalistsOf } from './no-gain.ts';
import { probing, SEARCHING, samplesAt, scoutingRandom, scoutingSeeds } from './scouting.ts';
import { type GainsOn, inEveryPlace, SCREEN, screen, topBy, trialsOf } from './screening.ts';

const FEW_SAMPLES = 'The refit is too noisy to show what the best model would save. Give more `samples`.';

/** A platform's own way of fitting need not minimize the loss, and its noise is part of what it is. */
const minimizesLoss = (probe: DistributionProbe) =>
  probe.hasVectors && !probe.players.some(({ altersFits }) => altersFits);

/**
 * What a refit saves on held-out samples, and what the best model would: `likely`, and at most (`best`).
 * A refit to half of the samples loses by its own
 * noise twice what a refit to all of them gains by it on those very samples, so the two together cancel that out.
 */
async function gapsAt(probe: DistributionProbe, model: Profile, release = false) {
  const refit = minimizesLoss(probe);
  const read = (models?: Model[]) => probe.read(model, { gap: true, refit, release, models }, [probe.seeds[0]]);
  const readings = await read();
  const [heldOut] = gapsOf(readings);
  if (!refit || !Number.isFinite(heldOut)) return { heldOut, likely: heldOut, best: heldOut };
  const [inSample] = totals(await read(refitsOf(readings)), ({ risk, risks }) => risk - risks[0]);
  // That ratio holds only for a smooth risk. On any, the best model saves at most what a refit does on its own samples.
  if (readings[0].some(({ isRough }) => isRough)) return { heldOut, likely: heldOut, best: inSample };
  const best = (heldOut + 2 * inSample) / 3;
  return { heldOut, likely: best, best };
}

/** For each of the others: what it saves on the model's own data, on each seed. */
async function savingsOf(probe: DistributionProbe, model: Profile, models: Model[], seeds: number[]) {
  const readings = await probe.read(model, { models }, seeds);
  return models.map((_, at) => totals(readings, ({ risk, risks }) => risk - risks[at]));
}

/** On a step loss, a refit to few samples shows little. But of the refits on many seeds, some are good on all. */
async function refitsToJudge(probe: DistributionProbe, model: Profile, within: number): Promise<Model[]> {
  const refitting = (seeds: number[]) => probe.read(model, { refit: true }, seeds);
  if (!minimizesLoss(probe) || !(await refitting(probe.seeds)).flat().some(({ isRough }) => isRough)) return [];
  const refits = refitsOf(await refitting(scoutingSeeds(SCREEN.seeds))).filter(isUsable);
  if (refits.length === 0) return [];
  const visited = [probe.allowed(meanEach(refits)), ...refits];
  const gainsOn: GainsOn = async (seeds) => {
    const savings = await savingsOf(probe, model, visited, scoutingSeeds(seeds));
    return async (point) => savings[visited.indexOf(point)];
  };
  const tried = await (await trialsOf(gainsOn, SCREEN))(visited);
  return screen({ found: [visited[0], ...topBy(tried, 'gain')], visited, tried }, within, gainsOn);
}

/** On the data that a model brings about, the best refit does no better, judged on samples that it has not seen. */
export const isStable = <P extends Params, G extends Given = NothingGiven>(form: AboutModel<P, G>): Claim<P> =>
  claimOfNoGain(form, {
    expect: (noGain) => [
      labelled('the risk that a refit saves', noGain),
      { ...labelled('the risk that the best model saves', noGain), doubt: FEW_SAMPLES },
      ...inEveryPlace([labelled('the risk that a refit from another seed saves', noGain)]),
    ],
    scout: (probe, model, params) => refitsToJudge(probe, model, inCase(form.within, params)),
    async measure(probe, model, refits) {
      const { heldOut, likely } = await gapsAt(probe, model);
      const savings = refits.length > 0 ? await savingsOf(probe, model, refits, [probe.seeds[0]]) : [[heldOut]];
      return [heldOut, likely, ...inEveryPlace(savings.flat())];
    },
  });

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
        const lossesOn: GainsOn = async (seeds) => async (model) =>
          scale(gapsOf((await probe.tryReading(model, GAP, scoutingSeeds(seeds))) ?? []), -1);
        for (;;) {
          const least = inCase(within, params);
          const { found, visited } = await findLeastGaps(probe, scoutingRandom(), least / 10);
          const ground = {
            found: finalistsOf(found, probe.start),
            visited,
            samples: await samplesAt(probe, probe.start),
          };
          const finalists = await screen(ground, -least, lossesOn);
          // Agents may be slower to settle at the points found than at the start.
          if (!(await probe.settle(finalists.slice(0, 2)))) return finalists;
        }
      },
      async measure(probe, finalists, params) {
        const measured = await Promise.all(finalists.map((model) => gapsAt(probe, model, true)));
        const gaps = inEveryPlace(measured);
        const looksStable = gaps.some(({ likely }) => likely < inCase(within, params) / 4);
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
      return [
        ...inEveryPlace([each]).flat(),
        { ...labelled('the share of runs in which a model looks stable', share), doubt },
      ];
    },
  });
}
