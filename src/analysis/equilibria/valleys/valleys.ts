// Which of the models that a search has glanced at lie in valleys of their own, by Ursem's hill-valley test. A search
// spends its glances on its best few valleys, so those that it only passed through are looked for too.

import type { Model } from '../../../learning/model.ts';
import { clamp } from '../../../math/bounds.ts';
import { byValue, type Draws, type Found, measureAll, runSearch, spaceFilling } from '../../../math/search.ts';
import { indexOfLargest, transpose } from '../../../math/statistics.ts';
import { distance, inUnits, partWay, type Vector } from '../../../math/vectors.ts';
import { glanceAtRisks, ROUNDING } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';

/** Where a ridge is looked for, as shares of the way from one valley to another. */
const RIDGE_LOOKS = [0.15, 0.38, 0.7];
/** A list of local minima is given up after so many in a row that have no valley of their own. */
const MOST_MISSES = 6;
const CONFIRMING_SEEDS = 3;

export class Valleys {
  /** A low point in each. Some may be dips of one seed's noise. */
  readonly heads: Found[] = [];
  /** How many of the valleys are known to be more than noise. */
  confirmed = 0;
  /** The ridges that other seeds confirm, each with the two heads that it parts. */
  private readonly ridges: { sides: Found[]; height: number }[] = [];

  /** `seen` is every glance so far. Heads are added until there are `most`. */
  constructor(
    private readonly probe: DistributionProbe,
    private readonly seen: readonly Found[],
    private readonly scales: Vector,
    private readonly most: number,
  ) {}

  get highestRidge(): number {
    return Math.max(0, ...this.ridges.map(({ height }) => height).filter(Number.isFinite));
  }

  /** The distance from a head to the nearest that is surely in another valley. */
  roomAt(head: Found): number {
    const pairs = this.ridges.flatMap(({ sides }) => (sides.includes(head) ? [sides] : []));
    return Math.min(...pairs.map(([one, other]) => distance(one.point, other.point)));
  }

  /** Adds up to `most` of the search's own finalists. Any ridge among `others`, or on a new look, is enough. */
  async addFinalists(finalists: readonly Found[], others: readonly Found[], most: number): Promise<void> {
    for (const head of finalists.toSorted(byValue)) {
      if (this.heads.length === most || !Number.isFinite(head.value)) break;
      await this.add(head, others, true);
    }
  }

  async addPassed(seen = this.seen): Promise<void> {
    let misses = 0;
    for (const head of localMinima(seen, this.scales)) {
      if (this.heads.length >= this.most || misses === MOST_MISSES) break;
      if (this.heads.some(({ point }) => distance(point, head.point) === 0)) continue;
      misses = (await this.add(head, seen, false)) ? 0 : misses + 1;
    }
  }

  /** Where there are several valleys there may be more, so `count` more glances are spread around them. */
  async addNeighbours(count: number, random: Draws): Promise<void> {
    const { probe, scales } = this;
    if (this.ridges.length === 0 || this.heads.length >= this.most) return;
    const box = transpose(this.heads.map(({ point }) => point)).map((values, axis) => {
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const margin = Math.max(high - low, scales[axis]);
      return [low - margin, high + margin].map((end) => clamp(end, ...probe.bounds[axis]));
    });
    const design = spaceFilling(count, box.length, random).map((shares) =>
      probe.allowed(box.map(([low, high], axis) => low + shares[axis] * (high - low))),
    );
    await this.addPassed([...this.seen, ...(await this.glanceAt(design))]);
  }

  /** Adds a head if ridges part it from the nearest others, and says whether it did. */
  private async add(head: Found, seen: readonly Found[], isFinalist: boolean): Promise<boolean> {
    const apart = ({ point }: Found) => distance(point, head.point);
    const ridges: typeof this.ridges = [];
    const nearest = this.heads.toSorted((a, b) => apart(a) - apart(b)).slice(0, head.point.length + 1);
    for (const other of nearest) {
      if (apart(other) === 0) return false;
      const [lower, higher] = [other, head].sort(byValue);
      const path = await this.between(higher.point, lower.point, seen);
      const height = await this.climbAlong([higher, ...path]);
      if (height > 0) ridges.push({ sides: [lower, higher], height });
      else if (!isFinalist || !path.some((found) => isAbove(found, higher))) return false;
    }
    if (ridges.length === nearest.length) this.confirmed++;
    this.heads.push(head);
    this.ridges.push(...ridges);
    return true;
  }

  /** Glances on the way from one model to another, in order. */
  private async between(from: Model, to: Model, seen: readonly Found[]): Promise<Found[]> {
    // With one parameter, the search has usually been there already.
    const known = from.length > 1 ? [] : seen.filter(({ point }) => (point[0] - from[0]) * (point[0] - to[0]) < 0);
    // On level ground any gap matters, however narrow, so more looks are taken.
    if (known.length >= RIDGE_LOOKS.length && new Set(known.map(({ value }) => value)).size === known.length)
      return known.sort((a, b) => distance(a.point, from) - distance(b.point, from));
    return this.glanceAt(RIDGE_LOOKS.map((share) => partWay(from, to, share)));
  }

  /** The highest climb along a path, or 0 unless it is at least half as high on each of some other seeds. */
  private async climbAlong(path: readonly Found[]): Promise<number> {
    const feet = path.map((_, at) => path.slice(0, at + 1).sort(byValue)[0]);
    const at = indexOfLargest(path.map(({ value }, index) => value - feet[index].value));
    const [foot, top] = [feet[at], path[at]];
    if (!isAbove(top, foot)) return 0;
    for (const seed of this.probe.seedsAfter(1, CONFIRMING_SEEDS)) {
      const [low, high] = await glanceAtRisks(this.probe, undefined, seed)([foot.point, top.point]);
      if (!(high - low >= (top.value - foot.value) / 2)) return 0;
    }
    return top.value - foot.value;
  }

  private glanceAt(points: readonly Model[]): Promise<Found[]> {
    return runSearch(measureAll(points), glanceAtRisks(this.probe));
  }
}

const isAbove = (one: Found, { value }: Found) => one.value > value + ROUNDING * Math.abs(value);

/** The points that have a worse one between them and the nearest better one, those furthest from it first. */
function localMinima(seen: readonly Found[], scales: Vector): Found[] {
  const ranked = seen.toSorted(byValue);
  const places = ranked.map(({ point }) => inUnits(point, scales));
  const minima = ranked.flatMap((found, rank) => {
    const apart = places.map((place) => distance(place, places[rank]));
    const isolation = Math.min(...apart.slice(0, rank));
    const better = places[apart.indexOf(isolation)] ?? places[rank];
    const isBetween = (place: Vector, at: number) =>
      apart[at] > 0 && apart[at] < isolation && distance(place, better) < isolation;
    return found.value < Infinity && places.some(isBetween) ? [{ found, isolation }] : [];
  });
  return minima.sort((a, b) => b.isolation - a.isolation).map(({ found }) => found);
}
