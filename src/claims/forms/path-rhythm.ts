// Pauses, delays and rounding make the steps of a path uneven, though the loop behind it contracts. These take them out.

import { type Path, stepsOf } from '../../analysis/paths/linear-fits.ts';
import { isLeaving, SHRINKING, stepFactor } from '../../analysis/paths/shrinkage.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import { differences, median, transpose } from '../../math/statistics.ts';
import { distance, norm, sum, type Vector } from '../../math/vectors.ts';

/** Steps under this share of the first are the flat of a stair. */
const FLAT = 0.2;
/** A step of up to so many units of rounding is short. */
const SHORT = 8;
/** Steps that shrink pass through at least so many lengths. At a bound they stop dead. */
const GRADUAL = 3;
/** An echo is between these shares of the last, and comes within so many records. */
const [FAINTEST, ECHO, LONGEST_ECHO] = [0.05, 0.95, 100];
/** In median steps. Normal noise hardly ever takes a longer one. */
const BEYOND_NOISE = 7;
const ROUNDING = 1e-11;
/** A number of units is whole to within this. */
const WHOLE = 1e-6;

const movesOf = (path: Path) => [...path.keys()].filter((at) => at > 0 && distance(path[at], path[at - 1]) !== 0);

const everyNth = <Item>(items: readonly Item[], stride: number) => items.filter((_, at) => at % stride === 0);

/** Without the wait for the first move, or the records between regular moves, as when a model is refitted now and then. */
export function withoutPauses(path: Path): Path {
  const moves = movesOf(path);
  if (!(moves[0] < path.length - 1)) return path;
  const stride = moves[1] - moves[0];
  const isRegular = moves.length > 2 && moves.every((at, count) => at === moves[0] + count * stride);
  return [path[0], ...everyNth(path.slice(moves[0]), isRegular ? stride : 1)];
}

/** If a path waits as long again after its first move, that is the delay of its loop. This keeps a record for each turn. */
function byTurns(path: Path): Path {
  const [delay] = movesOf(path);
  if (!(delay > 1 && 2 * delay < path.length)) return withoutPauses(path);
  const [first, ...flat] = stepsOf(path.slice(delay - 1, 2 * delay)).map(norm);
  return flat.every((length) => length < FLAT * first) ? everyNth(path, delay) : withoutPauses(path);
}

const lengthsOf = (values: Vector) => differences(values, 1).map(Math.abs);

/** The unit of a count, or of a price in cents, that has crept to rest. For other values, 0. */
function grainOf(values: Vector): number {
  const steps = lengthsOf(values);
  const grain = steps.findLast((step) => step > 0) ?? 0;
  const units = steps.map((step) => Math.round(step / grain));
  const areWhole = steps.every((step, at) => Math.abs(step / grain - units[at]) < WHOLE && units[at] <= units[0] + 1);
  const short = units.filter((count) => count > 0 && count <= SHORT);
  const isGradual = new Set(short).size >= GRADUAL && units[0] > 2;
  // A very small count has few lengths to pass through. But a bound would cut short only its last step.
  const onlySlows = units.every((count, at) => at === 0 || count <= units[at - 1]);
  const tapers = onlySlows && short.filter((count) => count < units[0]).length > 1;
  return steps.at(-1) === 0 && areWhole && (isGradual || tapers) ? grain : 0;
}

/** If steps all go one way in whole units, and never lengthen by more than one: how many units each has. */
function unitsOf(values: Vector): Vector | undefined {
  const moves = differences(values, 1);
  const steps = moves.map((move) => move * Math.sign(moves.find((one) => one !== 0) ?? 0));
  const sizes = [...steps, ...lengthsOf(steps)].filter((size) => size > WHOLE * Math.abs(steps[0]));
  const unit = sizes.reduce((least, size) => Math.min(least, size), Infinity);
  const units = steps.map((step) => Math.round(step / unit));
  let shortest = Infinity;
  const areWhole = units.every((count, at) => {
    shortest = Math.min(shortest, count);
    return Math.abs(steps[at] / unit - count) < WHOLE && count >= 0 && count <= shortest + 1;
  });
  return areWhole && sizes.length > 0 ? units : undefined;
}

/** Steps lose a unit at a time, and cover less in the second half than rounding three points can explain. */
function slowsByUnits(values: Vector): boolean {
  const units = unitsOf(values) ?? [];
  const half = units.length >> 1;
  const isGradual = units.some((count, at) => count > 0 && units[at - 1] === count + 1);
  return isGradual && sum(units.slice(0, half)) - sum(units.slice(-half)) > 2;
}

/** The rounding of a count, or of a price in cents, hides that steps shrink, as a `longer` run of the path shows. */
export function isRoundedApproach(path: Path, longer: () => Path): boolean {
  const parts = transpose(withoutPauses(path));
  const shrinks = (values: Vector) => stepFactor(values.map((value) => [value])) <= SHRINKING;
  if (!parts.some(unitsOf) || !parts.every((values) => unitsOf(values) || shrinks(values))) return false;
  const later = transpose(withoutPauses(longer()));
  return later.some(slowsByUnits) && parts.every((values, at) => slowsByUnits(later[at]) || shrinks(values));
}

/** Rounding is noise, but a path that has come to rest shows none. This adds some of that size (dither). */
function dithered(paths: readonly Path[]): Path[] {
  const grains = transpose(paths[0]).map(grainOf);
  const random = namedRandom(0, 'dither');
  return paths.map((path) => path.map((point) => point.map((value, at) => value + grains[at] * random.normal())));
}

/** The factor by which steps change, without pauses, delays and rounding. `otherSeeds` gives the path on other seeds. */
export function evenFactor(path: Path, otherSeeds: () => readonly Path[]): number {
  const plain = stepFactor(withoutPauses(path), () => otherSeeds().map(withoutPauses));
  if (plain <= SHRINKING) return plain;
  const [own, ...others] = dithered([path, ...otherSeeds()].map(byTurns));
  return stepFactor(own, () => others);
}

/** If the longest step shrinks from each stretch of some length to the next: in how many it tops the floor. Else -1. */
function countEchoes(steps: Vector, floor: number): number {
  const clear = steps.slice(steps.findIndex((step) => step > floor));
  if (clear.some((step) => ECHO * step > Math.max(clear[0], floor))) return -1;
  for (let length = 2; length <= Math.min(LONGEST_ECHO, clear.length / 2); length++) {
    const longest = everyNth([...clear.keys()], length).map((from) => Math.max(...clear.slice(from, from + length)));
    if (longest.every((step, at) => at === 0 || step <= Math.max(floor, ECHO * longest[at - 1])))
      return longest[1] < FAINTEST * longest[0] ? 0 : longest.filter((step) => step > floor).length;
  }
  return -1;
}

/** The first step is the longest, and comes back ever fainter, as when a delay is long or uneven. */
export function isEchoing(path: Path): boolean {
  const counts = transpose(path).map((values) => {
    const steps = lengthsOf(values);
    const noise = median(steps.slice(-Math.ceil(steps.length / 4)));
    return countEchoes(steps, BEYOND_NOISE * noise + ROUNDING * Math.abs(values[values.length - 1]));
  });
  return Math.min(...counts) >= 0 && Math.max(...counts) >= GRADUAL && !isLeaving(path, path[path.length - 1]);
}
