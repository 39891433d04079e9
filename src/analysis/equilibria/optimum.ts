// The performative optimum. The shared search looks everywhere on one seed, a descent starts in each valley that it
// shows (`valleys.ts`), and the ends are compared on all seeds. `sublevel.ts` places an optimum at a cliff, `flatness.ts`
// traces one that is level, and `profile-interval.ts` checks the interval.

import type { Model } from '../../learning/model.ts';
import { clamp, isWithin } from '../../math/bounds.ts';
import { basinHeads, byValue, type Draws, type Found, measureAll, runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { estimate, standardError } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm, partWay } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, glanceAtRisks, isRise, totalRisk } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { partOf } from '../probe/joint-models.ts';
import { deployedOf, risksOf } from '../probe/measures.ts';
import { distinct } from '../stable/fixed-points.ts';
import { budgetOf } from '../stable/stable.ts';
import { Descent } from './descent.ts';
import type { Aim } from './finite-differences.ts';
import { isFlat, levelStretches, withLevelSpan } from './flatness.ts';
import { type Failure, KEEPS_FALLING, type Stationary } from './newton.ts';
import type { Located } from './points.ts';
import { isBowl, withCheckedInterval } from './profile-interval.ts';
import { enclose } from './sublevel.ts';
import { Valleys } from './valleys.ts';

/** A gradient costs two runs for each parameter. */
export const MOST_PARAMETERS = 100;
/** With more, random search finds little. */
const MOST_SEARCHED_WIDELY = 10;
const [FEWEST_GLANCES, MOST_GLANCES_IN_SPACE] = [24, 100];
/** So many valleys are descended on all seeds, and a few times as many on one. */
const [MOST_VALLEYS, APPROACHED_FOR_EACH] = [8, 4];
/** A search that has met so many valleys has often missed another. */
const MANY_VALLEYS = 3;
/** Two descents have met if they end within this share of their first distance, and of the scale. */
const SAME_VALLEY = 0.02;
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
  stable: readonly Model[],
  seen: readonly Model[],
  random: Draws,
): Promise<Optima | Failure> {
  const { start, bounds } = probe;
  if (start.length > MOST_PARAMETERS) {
    return {
      reason: `The optimum is searched for in up to ${MOST_PARAMETERS} parameters, since each step costs two runs for each, and this model has ${start.length}.`,
    };
  }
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
  const room = start.length > MOST_SEARCHED_WIDELY ? most : APPROACHED_FOR_EACH * most;
  const valleys = new Valleys(probe, nearby, scales, room);
  await valleys.addFinalists(nearer, [...known, ...searched], most);
  await valleys.addPassed();
  await valleys.addNeighbours(Math.ceil(affordable), random);
  const ends = await descendAll(probe, valleys);
  if ('reason' in ends) return ends;

  const placed: Stationary[] = [];
  for (const end of ends) {
    if (placed.some(({ floor, span = floor }) => span && isWithin(end.profile, span))) continue;
    const enclosed = await enclose(probe, aimsOf(probe), end, 2 * affordable, random);
    const traced = (await isBowl(probe, enclosed)) ? enclosed : await withLevelSpan(probe, enclosed);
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

/** The best end, and then those that tie with it. */
async function descendAll(probe: DistributionProbe, valleys: Valleys): Promise<Stationary[] | Failure> {
  const heads = valleys.heads.toSorted(byValue);
  const starts = heads.map(({ point }) => point);
  const placeOf = (end: Located | Failure, start: Model) => ('profile' in end ? end.profile : (end.reached ?? start));
  const approaches = await Promise.all(
    starts.map(async (start, at) => {
      // Longer steps would leap into the next valley.
      const scalesAt = (profile: Model) =>
        probe.scaleAt(profile).map((size) => Math.min(size, valleys.roomAt(heads[at])));
      const descent = new Descent(probe, aimsOf(probe), scalesAt);
      const end = await descent.approach(start);
      return { descent, end, profile: placeOf(end, start) };
    }),
  );
  const isNew = ({ profile }: { profile: Model }, at: number) =>
    approaches
      .slice(0, at)
      .every(
        (other) =>
          distance(profile, other.profile) >
          SAME_VALLEY * Math.min(norm(probe.scaleAt(profile)), distance(starts[at], starts[approaches.indexOf(other)])),
      );
  const hopefuls = (await leaders(probe, approaches.filter(isNew), valleys.highestRidge, true)).slice(0, MOST_VALLEYS);
  const finals = await Promise.all(
    hopefuls.map(async ({ descent, end: rough, profile }) => {
      const end = 'profile' in rough ? await descent.finish(rough, hopefuls.length) : rough;
      return { end, profile: placeOf(end, profile) };
    }),
  );
  const [{ end: best }, ...others] = await leaders(probe, finals, valleys.highestRidge, false);
  if ('reason' in best) return best;
  const beyond = probe.allowed(partWay(probe.start, best.profile, 4));
  const isOpen = distance(beyond, best.profile) > FAR * norm(probe.scaleAt(probe.start));
  if (isOpen && !isRise(await compareRisks(probe, best.profile, beyond, probe.freshSeeds)))
    return { reason: KEEPS_FALLING };
  return [best, ...others.flatMap(({ end }) => ('profile' in end ? [end] : []))];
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

/** The end of least risk, and those that are not clearly worse. Ends found on one seed get the benefit of the doubt. */
async function leaders<End extends { profile: Model }>(
  probe: DistributionProbe,
  ends: readonly End[],
  ridge: number,
  isRough: boolean,
): Promise<End[]> {
  if (ends.length === 1) return [...ends];
  const risks = await Promise.all(
    ends.map(async ({ profile }) => risksOf((await probe.tryReading(profile, AS_LEARNT)) ?? [])),
  );
  const [best, ...others] = ends
    .map((end, at) => ({
      end,
      risks: risks[at],
      point: end.profile,
      // A wild risk far away may come out lowest by chance, so ends are ranked with their standard errors added.
      value: Number.isFinite(mean(risks[at])) ? mean(risks[at]) + 2 * standardError(risks[at]) : Infinity,
    }))
    .sort(byValue);
  // A descent stops just short of the floor, by a share of the valley's depth, even where the risk there is 0.
  const allowance = (isRough ? 0.02 : 1e-6) * Math.max(Math.abs(best.value), ridge);
  const isClose = (other: typeof best) =>
    other.value < Infinity &&
    standardError(other.risks) <= 100 * standardError(best.risks) + allowance &&
    estimate(addScaled(other.risks, best.risks, -1), isRough ? 0.999 : 0.99).low <= allowance;
  return [best, ...others.filter(isClose)].map(({ end }) => end);
}
