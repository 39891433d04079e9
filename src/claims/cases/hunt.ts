// Falsification by optimization: each look is one run, and its margin (how far within the expectation it fell) steers
// a global search to the cases that come closest to failing. Nothing here is a verdict. The suspects are judged afresh.

import { namedRandom } from '../../kernel/random/keys.ts';
import { clamp, DIVERGED } from '../../math/bounds.ts';
import type { NoisyFunction } from '../../math/search.ts';
import { searchBox } from '../../math/search.ts';
import type { Vector } from '../../math/vectors.ts';
import type { Claim } from '../claim.ts';
import type { Expectation } from '../expectation.ts';
import { scatterOf } from '../verdicts/coverage.ts';
import type { Draw, Named } from './cases.ts';
import { drawnIn, identityOf, isAllowed } from './cases.ts';
import { CaseSpace } from './space.ts';
import { growAll, type Trial } from './trial.ts';

/** For each of the `cases` of a check. */
const CORNERS_PER_CASE = 12;
const RUNS_PER_CASE = { oneRange: 2, several: 9 };
const SUSPECTS = 4;
/** With no more than this many times `cases` in all, every one is judged in full. */
const FEW_CASES = 4;

export interface Hunt {
  /** The worst first. */
  readonly suspects: readonly Draw[];
  /** Every case that was looked at, by its key. */
  readonly looks: ReadonlyMap<string, Trial>;
  /** Combinations of ends, zeros and choices. */
  readonly corners: { tried: number; excluded: number; total: number };
}

/** Negative outside the expectation. It is in tolerances if there are two sides, so that cases can be compared. */
function marginOf(value: number, { low, high }: Expectation): number {
  const margin = Math.min(low === -Infinity ? Infinity : value - low, high === Infinity ? Infinity : high - value);
  const tolerance = (high - low) / 2;
  return clamp(tolerance > 0 && tolerance < Infinity ? margin / tolerance : margin, -DIVERGED, DIVERGED);
}

class Hunter {
  readonly looks = new Map<string, Trial>();
  /** The case of a run that broke an exact claim, which ends the hunt. */
  culprit: Draw | undefined = undefined;
  /** Components of a measure have their own units, so each margin is divided by its typical size in the first batch. */
  private scales: number[] | undefined = undefined;

  constructor(
    private readonly claim: Claim,
    private readonly drawAt: (point: Vector) => Draw | undefined,
    private readonly trialOf: (drawn: Named) => Trial,
  ) {}

  readonly measure: NoisyFunction = async (points) => {
    if (this.culprit) return points.map(() => Infinity);
    const draws = points.map(this.drawAt);
    const trials = draws.map((draw) => draw && this.trialFor(draw));
    const wanted = new Map<Trial, number>();
    const turns = trials.map(
      (trial) => trial && wanted.set(trial, (wanted.get(trial) ?? trial.replicates.length) + 1).get(trial),
    );
    await growAll(wanted);
    const margins = trials.map((trial, at) => {
      const expectations = trial?.expectations() ?? [];
      return (
        trial?.replicates[(turns[at] ?? 1) - 1].values.map((value, part) => marginOf(value, expectations[part])) ?? []
      );
    });
    if (this.claim.exact) this.culprit = draws.find((_, at) => margins[at].some((margin) => margin < 0));
    this.scales ??= typicalSizes(margins);
    const { scales } = this;
    return margins.map((own) => Math.min(...own.map((margin, part) => margin / (scales[part] || 1))));
  };

  private trialFor(draw: Draw): Trial {
    const key = identityOf(drawnIn(draw));
    const trial = this.looks.get(key) ?? this.trialOf(drawnIn(draw));
    this.looks.set(key, trial);
    return trial;
  }
}

/** For each component, the median absolute deviation of its margins, or failing that a share of their median. */
function typicalSizes(margins: readonly Vector[]): number[] {
  return Array.from({ length: Math.max(0, ...margins.map(({ length }) => length)) }, (_, part) => {
    const { centre, scale } = scatterOf(margins.flatMap((own) => own[part] ?? []));
    // A margin that never varies must not pass for the tightest.
    return scale || Math.abs(centre) / 100;
  });
}

/** The case at a point, unless `where` rules it out. Each is drawn once, however often the search returns to it. */
function allowedDraws(claim: Claim, space: CaseSpace): (point: Vector) => Draw | undefined {
  const known = new Map<string, Draw | undefined>();
  return (point) => {
    const key = String(point);
    if (!known.has(key)) {
      const draw = space.drawAt(point);
      known.set(key, isAllowed(claim, draw) ? draw : undefined);
    }
    return known.get(key);
  };
}

export async function hunt(claim: Claim, cases: number, seed: number, trialOf: (drawn: Named) => Trial): Promise<Hunt> {
  const random = namedRandom(seed, 'hunt');
  const mostCorners = Math.ceil(CORNERS_PER_CASE * cases);
  const space = new CaseSpace(claim.given ?? {}, random, mostCorners);
  const points = space.corners(mostCorners);
  const drawAt = allowedDraws(claim, space);
  const hunter = new Hunter(claim, drawAt, trialOf);
  const tried = points.filter(drawAt).length;
  const corners = { tried, excluded: points.length - tried, total: space.cornerCount };
  const distinct = (some: readonly Vector[]) => {
    const allowed = some.map(drawAt).filter((draw) => draw !== undefined);
    return [...new Map(allowed.map((draw) => [identityOf(drawnIn(draw)), draw])).values()];
  };
  if (space.isFinite && corners.total <= FEW_CASES * cases)
    return { suspects: distinct(points), looks: hunter.looks, corners };

  const dimension = space.axes.length;
  const budget = cases * (dimension === 1 ? RUNS_PER_CASE.oneRange : RUNS_PER_CASE.several);
  const hints = [...points, ...(dimension > 1 ? space.faces() : [])];
  const found = await searchBox(hunter.measure, { dimension, budget, random, hints });
  const suspects = hunter.culprit ? [hunter.culprit] : distinct(found.map(({ point }) => point)).slice(0, SUSPECTS);
  return { suspects, looks: hunter.looks, corners };
}
