// The performative optimum. The shared search looks everywhere on one seed, `valleys.ts` sorts what it saw into valleys,
// and `lowest-ends.ts` descends into each and compares them on all seeds. `sublevel.ts` places an optimum at a cliff,
// `flatness.ts` traces one that is level, and `profile-interval.ts` checks the interval.

import type { Model } from '../../learning/model.ts';
import { clamp, isWithin } from '../../math/bounds.ts';
import { basinHeads, byValue, type Draws, type Found, measureAll, runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { distance, inUnits, norm, partWay } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, glanceAtRisks, isRise, totalRisk } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { partOf } from '../probe/joint-models.ts';
import { deployedOf } from '../probe/measures.ts';
import { distinct } from '../stable/fixed-points.ts';
import { budgetOf } from '../stable/stable.ts';
import type { Aim } from './finite-differences.ts';
import { isFlat, levelStretches, withLevelSpan } from './flatness.ts';
import { type Failure, KEEPS_FALLING, type Stationary } from './newton.ts';
import type { Located } from './points.ts';
import { isBowl, withCheckedInterval } from './profile-interval.ts';
import { lowestEnds, MOST_VALLEYS } from './valleys/lowest-ends.ts';
import { Valleys } from './valleys/valleys.ts';

/** A gradient costs two runs for each parameter. */
export const MOST_PARAMETERS = 100;
/** With more, random search finds little. */
const MOST_SEARCHED_WIDELY = 10;
const [FEWEST_GLANCES, MOST_GLANCES_IN_SPACE] = [24, 100];
/** A descent on one seed is cheap, so several are started for each that all seeds can afford. */
const STARTS_FOR_EACH = 4;
/** A search that has met so many valleys has often missed another. */
const MANY_VALLEYS = 3;
/** In scales from the first model. Far away, a descent may have stopped only because the risk ran out of digits. */
const [NEAR, FAR] = [16, 300];

/** The parameters and the risk of one platform, or else of all together. */
export function aimsOf(probe: DistributionProbe, player?: number): Aim[] {
  if (player === undefined) return probe.start.map((_, index) => ({ index, risk: totalRisk }));
  const risk: Aim['risk'] = (readings) => readings[player].risk;
  return partOf([...probe.start.keys()], probe.players[player]).map((index) => ({ index, risk }));
}

interface Optima {
  /** The profile of least risk, summed over platforms, and then those that the seeds cannot tell from it. */
  lowest: Located[];
  hasManyValleys: boolean;
}

export async function findOptima(
  probe: DistributionProbe,
  roots: readonly Located[],
  seen: readonly Model[],
  random: Draws,
): Promise<Optima | Failure> {
  const { start, bounds } = probe;
  if (start.length > MOST_PARAMETERS) {
    return {
      reason: `The optimum is searched for in up to ${MOST_PARAMETERS} parameters, since each step costs two runs for each, and this model has ${start.length}.`,
    };
  }
  // A stretch that holds the first model may have been found anywhere along it, and a far model would set the scale.
  const isAstray = ({ profile, span }: Located) =>
    span && isWithin(start, span) && distance(profile, start) > NEAR * norm(probe.scaleAt(start));
  const stable = roots.map((root) => (isAstray(root) ? start : root.profile));
  const tried = new Map<string, Found>();
  const glance = async (points: readonly Model[]) => {
    const found = await runSearch(measureAll(points), glanceAtRisks(probe));
    for (const { point, value } of found) tried.set(String(point), { point: probe.allowed(point), value });
    return found.map(({ value }) => value);
  };
  const affordable = Math.min(
    await budgetOf(probe, {}),
    start.length > MOST_SEARCHED_WIDELY ? MOST_GLANCES_IN_SPACE : Infinity,
  );
  const known = await runSearch(measureAll([...stable, start, ...seen]), glance);
  const centre = known.slice(0, stable.length).toSorted(byValue).at(0)?.point ?? start;
  const searched = await runSearch(
    searchAround({ centre, bounds, random, budget: Math.max(FEWEST_GLANCES, affordable) }),
    glance,
  );
  const all = [...known, ...searched]
    .filter(({ value }) => Number.isFinite(value))
    .map(({ point, value }) => ({ point: probe.allowed(point), value }))
    .sort(byValue);
  if (all.length === 0) return { reason: 'The risk cannot be measured: no samples come, or the loss is not finite.' };
  if (await isFlat(probe, all))
    return { reason: 'The risk is flat: no model that was tried does measurably better than another.' };

  const scales = probe.scaleAt(centre);
  // Noise often grows with the model, so that one seed's least risk lies far away. Fresh seeds must agree.
  const isNear = (point: Model) => distance(point, centre) <= NEAR * norm(scales);
  const isTrusted = isNear(all[0].point) || isRise(await compareRisks(probe, all[0].point, centre, probe.freshSeeds));
  const ranked = isTrusted ? all : all.filter(({ point }) => isNear(point));
  const inScales = ranked.map((found) => ({ ...found, original: found, point: inUnits(found.point, scales) }));
  const heads = [
    ...basinHeads(inScales, MOST_VALLEYS).map(({ original }) => original),
    ...known.slice(0, stable.length + 1),
  ];
  const most = clamp(
    Math.floor(affordable / 8 / start.length),
    start.length > MOST_SEARCHED_WIDELY ? 1 : 2,
    MOST_VALLEYS,
  );
  const nearer = await Promise.all(heads.map((head) => pulledBack(probe, head, centre)));
  const nearby = [...tried.values()].filter(({ point }) => isNear(point));
  const room = start.length > MOST_SEARCHED_WIDELY ? most : STARTS_FOR_EACH * most;
  const valleys = new Valleys(probe, nearby, scales, room);
  await valleys.addFinalists(nearer, [...known, ...searched], most);
  await valleys.addPassed();
  await valleys.addNeighbours(Math.ceil(affordable), random);
  const ends = await lowestEnds(probe, aimsOf(probe), valleys, 2 * affordable, random);
  if ('reason' in ends) return ends;
  const [{ profile: best }] = ends;
  const beyond = probe.allowed(partWay(start, best, 4));
  const isOpen = distance(beyond, best) > FAR * norm(probe.scaleAt(start));
  if (isOpen && !isRise(await compareRisks(probe, best, beyond, probe.freshSeeds))) return { reason: KEEPS_FALLING };

  const placed: Stationary[] = [];
  for (const end of ends) {
    if (placed.some(({ floor, span = floor }) => span && isWithin(end.profile, span))) continue;
    const traced = (await isBowl(probe, end)) ? end : await withLevelSpan(probe, end);
    const checked = await withCheckedInterval(probe, traced);
    if ('reason' in checked) return checked;
    placed.push(checked);
  }
  const joined = await levelStretches(
    probe,
    placed,
    nearby.map(({ point }) => point),
  );
  return { lowest: await distinctAsDeployed(probe, joined), hasManyValleys: valleys.confirmed >= MANY_VALLEYS };
}

/** A search strays at random along a parameter that does not matter, so those far from `centre` are put back. */
async function pulledBack(probe: DistributionProbe, head: Found, centre: Model): Promise<Found> {
  let best = head;
  for (const [axis, size] of probe.scaleAt(centre).entries()) {
    if (Math.abs(best.point[axis] - centre[axis]) < 4 * size || centre.length > MOST_SEARCHED_WIDELY) continue;
    const point = best.point.with(axis, centre[axis]);
    const [value] = await glanceAtRisks(probe)([point]);
    if (value <= best.value + 1e-4 * Math.abs(best.value)) best = { point, value };
  }
  return best;
}

/** The first, and those of the others that do not come to the same model once released. */
async function distinctAsDeployed(probe: DistributionProbe, [first, ...ties]: readonly Located[]): Promise<Located[]> {
  const deployedAt = async ({ profile }: Located) => deployedOf((await probe.read(profile, AS_LEARNT))[0]);
  const points = await Promise.all(
    [first, ...ties].map(async (point) => ({ ...point, learnt: point, profile: await deployedAt(point) })),
  );
  return [
    first,
    ...distinct(probe, points)
      .map(({ learnt }) => learnt)
      .filter((point) => point !== first),
  ];
}
