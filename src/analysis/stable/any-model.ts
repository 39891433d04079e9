import { estimate } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import { distanceBetween } from '../fields.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import type { Profile } from '../probe/joint-models.ts';
import { risksOf, type Stability, stabilityOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import type { Course } from './orbits/cycles.ts';

export interface Retrained {
  /** Of the models that retraining began from. */
  first: Stability;
  /** Of those that it ended on, with the first seed's. */
  last: Stability & { deployed: Profile };
  course: Course;
}

const [FEWEST_STEPS, MOST_STEPS] = [3, 60];
/** What the iteration may spend, in simple reactions. */
const WORK = 2e7;

/**
 * Repeats the refit on settled agents, which needs nothing of a model but its loss. A table may describe the very
 * people of its own run, so each seed keeps its own model.
 */
export async function retrainFrom(probe: DistributionProbe, starts: readonly Profile[]): Promise<Retrained> {
  const readAll = async (profiles: readonly Profile[]) =>
    (
      await Promise.all(
        profiles.map((profile, at) => probe.read(profile, { gap: true, refit: true }, [probe.seeds[at]])),
      )
    ).flat();
  const nextOf = (readings: Reading[]) =>
    readings.length === 1 ? readings[0].refit : readings.map(({ refit }) => refit);
  let [profiles, replicates] = [starts, await readAll(starts)];
  const first = stabilityOf(replicates);
  const history = [{ risks: risksOf(replicates), profile: profiles[0] }];
  let wasSteady = false;
  const steps = Math.min(MOST_STEPS, Math.max(FEWEST_STEPS, WORK / starts.length / replicates[0][0].work));
  const outcome = (course: Course) => ({ first, last: { ...stabilityOf(replicates), deployed: profiles[0] }, course });

  for (let step = 1; step <= steps && replicates.flat().every(({ count }) => count > 0); step++) {
    profiles = replicates.map(nextOf);
    replicates = await readAll(profiles);
    const risks = risksOf(replicates);
    const { value, high } = estimate(risks);
    const changeSince = (earlier: number[]) => Math.abs(mean(earlier) - value);
    // The risk is steady to the precision with which it is known.
    const isSteady = changeSince(history[0].risks) <= (high - value) / 2 + 1e-6 * Math.abs(value);
    const { isStable, gap } = stabilityOf(replicates);
    // A model that halves of the senders cannot fit has a gap far below 0 wherever it is, so its risk is watched longer.
    const isTelling = gap.high > -0.01 * Math.abs(value);
    if (isSteady && (isTelling || wasSteady) && (isStable || gap.value <= 1e-6 * Math.abs(value)))
      return outcome('settles');
    const apart = history.map(({ profile }) => distanceBetween(profile, profiles[0]));
    if (apart.slice(1).some((own) => own < 1e-6 * apart[0])) return outcome('cycles');
    history.unshift({ risks, profile: profiles[0] });
    wasSteady = isSteady;
  }
  return outcome('wanders');
}
