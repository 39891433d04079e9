import type { Model } from '../../learning/model.ts';
import type { Bounds } from '../../math/bounds.ts';
import { byValue, type Draws, type Found, measureAll, runSearch } from '../../math/search.ts';
import { ladderAround, searchAround } from '../../math/search-around.ts';
import { distance, mean } from '../../math/vectors.ts';
import { Descent } from '../equilibria/descent.ts';
import { aimsOf } from '../equilibria/optimum.ts';
import { AS_LEARNT, glanceAtRisks } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitAfter } from '../stable/drift.ts';
import { standardized } from '../units/standardized.ts';

/** A descent that has ended this many best steps from a better model was looking at too large a scale. */
const STEPS_IN_A_SCALE = 16;

export interface Searched {
  found: Found[];
  /** What the global search tried, on one seed. */
  visited: Model[];
}

/**
 * The allowed profiles, as learnt, that have the least performative risk, best first. With a `player`, only that
 * platform's parameters move from `profile`, and only its risk counts.
 */
export async function findRivals(
  probe: DistributionProbe,
  profile: Model,
  random: Draws,
  player?: number,
): Promise<Searched> {
  const standard = await standardized(probe);
  const { found, visited } = await searchRivals(standard, standard.fromOwn(profile), random, player);
  return {
    found: found.map(({ point, value }) => ({ point: standard.toOwn(point), value })),
    visited: visited.map((point) => standard.toOwn(standard.allowed(point))),
  };
}

async function searchRivals(
  probe: DistributionProbe,
  profile: Model,
  random: Draws,
  player?: number,
): Promise<Searched> {
  const aims = aimsOf(probe, player);
  const [{ risk }] = aims;
  const bounds: Bounds = profile.map((value, axis) =>
    aims.some(({ index }) => index === axis) ? probe.bounds[axis] : [value, value],
  );
  const glance = glanceAtRisks(probe, risk);
  const read = async (model: Model): Promise<Found> => {
    const point = probe.allowed(model);
    return { point, value: mean((await probe.read(point, AS_LEARNT)).map(risk)) };
  };
  const refine = async (start: Model, scale?: number): Promise<Found> => {
    const scales = (at: Model) => probe.scaleAt(at).map((usual) => Math.min(usual, scale ?? usual));
    // Like a glance, a descent may stray to where the scenario cannot run.
    const end = await new Descent(probe, aims, scales).from(probe.allowed(start)).catch(probe.noteFailure);
    const reached = end && ('profile' in end ? end.profile : end.reached);
    const both = await Promise.all([read(start), read(reached ?? start)]);
    return both[1].value < both[0].value ? both[1] : both[0];
  };

  const hints = [await refitAfter(probe, profile), probe.start];
  const visited: Model[] = [];
  const [far] = await runSearch(searchAround({ centre: profile, bounds, random, hints }), (points) => {
    visited.push(...points);
    return glance(points);
  });
  const rivals = await Promise.all([refine(far?.point ?? profile), refine(profile)]);
  const [best] = rivals.toSorted(byValue);
  const [step] = (await runSearch(measureAll([best.point, ...ladderAround(best.point, bounds)]), glance)).sort(byValue);
  const length = distance(step.point, best.point);
  if (length > 0) rivals.push(await refine(step.point, STEPS_IN_A_SCALE * length));
  return { found: rivals.filter(({ value }) => value < Infinity).sort(byValue), visited };
}
