import type { Model } from '../../learning/model.ts';
import { project } from '../../math/bounds.ts';
import { downhillInverse, multiply, pseudoInverse } from '../../math/matrices.ts';
import { estimate, meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, mean, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { simplexAsBox } from '../probe/joint-models.ts';
import { type Aim, derivativesAt } from './finite-differences.ts';
import type { Located } from './points.ts';

/** Why a search has no answer. */
export interface Failure {
  reason: string;
  /** Where it gave up. */
  reached?: Model;
}

type Scales = (profile: Model) => Vector;

const MOST_STEPS = 25;
const MOST_NARROWINGS = 6;
/** A step is at most this many scales long. */
const LONGEST_STEP = 4;
const PRECISION = 1e-4;

/**
 * Finds a first-order stationary point of each aim's risk in its own parameter: a local minimum if all aims share one
 * risk, otherwise a candidate Nash equilibrium. Wide finite differences have less noise but more bias, so they are
 * narrowed until the answer moves by less than the seeds can detect.
 */
export async function descend(
  probe: DistributionProbe,
  start: Model,
  wanted: readonly Aim[],
  scaleAt: Scales = (profile) => probe.scaleAt(profile),
): Promise<Located | Failure> {
  const aims = wanted.filter(({ index }) => probe.bounds[index][0] < probe.bounds[index][1]);
  if (aims.length === 0)
    return { profile: start, deviations: probe.seeds.map(() => zeros(start.length)), release: true };
  // Discrete choices make the risk a step function at small scales, so start with wide differences where that is cheap.
  let width = aims.length <= probe.players.length ? 0.25 : 0.02;
  const rough =
    aims.length === 1 ? { profile: start } : await iterate(probe, start, aims, width, scaleAt, probe.seeds.slice(0, 1));
  let wide = 'profile' in rough ? await iterate(probe, rough.profile, aims, width, scaleAt, probe.seeds) : rough;
  for (let narrowing = 1; 'profile' in wide; narrowing++) {
    width /= 3;
    const narrow = await iterate(probe, wide.profile, aims, width, scaleAt, probe.seeds);
    if ('reason' in narrow) return narrow;
    const slack = addScaled(narrow.profile, wide.profile, -1).map(Math.abs);
    const isSame = norm(slack) <= 2 * noiseOf(narrow) + PRECISION * norm(scaleAt(narrow.profile));
    if (isSame || narrowing === MOST_NARROWINGS) return { ...(isSame ? wide : narrow), slack };
    wide = narrow;
  }
  return wide;
}

const shareOneRisk = (aims: Aim[]) => aims.every(({ risk }) => risk === aims[0].risk);

const noiseOf = ({ deviations }: Pick<Located, 'deviations'>) => norm(transpose(deviations).map(standardError)) || 0;

/** Newton's method, with differences of one width. */
async function iterate(
  probe: DistributionProbe,
  start: Model,
  aims: Aim[],
  width: number,
  scaleAt: Scales,
  seeds: number[],
): Promise<Located | Failure> {
  const isShared = shareOneRisk(aims);
  const riskAt = async (model: Model) => mean((await probe.read(model, { release: true }, seeds)).map(aims[0].risk));
  let profile = start;
  for (let count = 0; count < MOST_STEPS; count++) {
    const scales = scaleAt(profile);
    const size = norm(aims.map(({ index }) => scales[index]));
    const risk = await riskAt(profile);
    const { isFree, toProfile, toStep } = simplexAsBox(probe.players, profile);
    const free = aims.filter(({ index }) => isFree(index));
    const steps = await newtonSteps(probe, profile, free, scale(scales, width), seeds, Math.abs(risk) / size ** 2);
    if (!steps)
      return { reason: `The risk cannot be measured near [${profile}]: no samples come, or the loss is not finite.` };
    const step = meanEach(steps);
    const found = { deviations: steps.map((own) => toStep(addScaled(own, step, -1))), release: true };
    const moved = (share: number) => toProfile(project(addScaled(profile, step, share), probe.bounds));
    const length = norm(addScaled(moved(1), profile, -1));
    const isClose = length <= Math.max(noiseOf(found), (width / 20) * size);
    if (isClose && length <= width * size) return { ...found, profile: moved(1) };

    let share = Math.min(1, (LONGEST_STEP * size) / norm(step));
    for (let tries = 0; isShared && !((await riskAt(moved(share))) < risk - 1e-12 * Math.abs(risk)); tries++) {
      if (tries === 5) return { ...found, profile };
      share /= 3;
    }
    profile = moved(share);
  }
  return {
    reached: profile,
    reason: isShared
      ? 'The risk keeps falling as the search goes on. Give the platform `bounds`.'
      : 'The search for it did not converge.',
  };
}

/** For each seed, the Newton step. Parameters at an active bound do not move. */
async function newtonSteps(
  probe: DistributionProbe,
  profile: Model,
  aims: Aim[],
  widths: Vector,
  seeds: number[],
  typical: number,
) {
  const { slopes, curvature } = await derivativesAt(
    probe,
    profile,
    aims,
    aims.map(({ index }) => widths[index]),
    seeds,
  );
  if (![...slopes, ...curvature].flat().every(Number.isFinite)) return undefined;
  const free = transpose(slopes).flatMap((own, at) => {
    const { value, low, high } = estimate(own);
    const [least, most] = own.length > 1 ? [low, high] : [value, value];
    const { index } = aims[at];
    const isPressed =
      (least > 0 && profile[index] === probe.bounds[index][0]) ||
      (most < 0 && profile[index] === probe.bounds[index][1]);
    return isPressed ? [] : [at];
  });
  if (free.length === 0) return slopes.map(() => zeros(profile.length));
  const block = free.map((row) => free.map((column) => curvature[row][column]));
  const inverse = shareOneRisk(aims) ? downhillInverse(block, 1e-9 * typical + 1e-100) : pseudoInverse(block);
  return slopes.map((own) => {
    const step = zeros(profile.length);
    const moves = multiply(
      inverse,
      free.map((at) => -own[at]),
    );
    for (const [position, at] of free.entries()) step[aims[at].index] = moves[position];
    return step;
  });
}
