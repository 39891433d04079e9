import { type Model, project } from '../learning/model.ts';
import { addScaled, mean, norm, scale, type Vector, zeros } from '../learning/vectors.ts';
import type { Lab } from './lab.ts';
import { downhillInverse, multiply, pseudoInverse } from './matrices.ts';
import type { Located } from './points.ts';
import { simplexAsBox } from './simplex.ts';
import { estimate, meanEach, standardError, transpose } from './statistics.ts';
import { type Aim, derivativesAt } from './stencil.ts';

/** Why a search has no answer. */
export interface Failure {
  reason: string;
}

const MOST_STEPS = 25;
const MOST_NARROWINGS = 6;
/** A step is at most this many scales long. */
const LONGEST_STEP = 4;
const PRECISION = 1e-4;

/**
 * Where no aim's risk falls along its own parameter: a local minimum if all aims share one risk, otherwise a candidate
 * Nash equilibrium. Wide differences drown noise but blur the shape, so they narrow until that changes nothing that
 * the seeds can detect.
 */
export async function descend(lab: Lab, start: Model, wanted: readonly Aim[]): Promise<Located | Failure> {
  const aims = wanted.filter(({ index }) => lab.bounds[index][0] < lab.bounds[index][1]);
  if (aims.length === 0) return { profile: start, deviations: lab.seeds.map(() => zeros(start.length)), release: true };
  // Narrow differences see only the steps of agents' discrete choices, so start wide where that is cheap.
  let width = aims.length <= lab.players.length ? 0.25 : 0.02;
  const rough = aims.length === 1 ? { profile: start } : await iterate(lab, start, aims, width, lab.seeds.slice(0, 1));
  let wide = 'profile' in rough ? await iterate(lab, rough.profile, aims, width, lab.seeds) : rough;
  for (let narrowing = 1; 'profile' in wide; narrowing++) {
    width /= 3;
    const narrow = await iterate(lab, wide.profile, aims, width, lab.seeds);
    if ('reason' in narrow) return narrow;
    const slack = addScaled(narrow.profile, wide.profile, -1).map(Math.abs);
    const isSame = norm(slack) <= 2 * noiseOf(narrow) + PRECISION * norm(lab.scaleAt(narrow.profile));
    if (isSame || narrowing === MOST_NARROWINGS) return { ...(isSame ? wide : narrow), slack };
    wide = narrow;
  }
  return wide;
}

const shareOneRisk = (aims: Aim[]) => aims.every(({ risk }) => risk === aims[0].risk);

const noiseOf = ({ deviations }: Pick<Located, 'deviations'>) => norm(transpose(deviations).map(standardError)) || 0;

/** Newton's method, with differences of one width. */
async function iterate(
  lab: Lab,
  start: Model,
  aims: Aim[],
  width: number,
  seeds: number[],
): Promise<Located | Failure> {
  const isShared = shareOneRisk(aims);
  const riskAt = async (model: Model) => mean((await lab.probe(model, { release: true }, seeds)).map(aims[0].risk));
  let profile = start;
  for (let count = 0; count < MOST_STEPS; count++) {
    const scales = lab.scaleAt(profile);
    const size = norm(aims.map(({ index }) => scales[index]));
    const risk = await riskAt(profile);
    const { isFree, toProfile, toStep } = simplexAsBox(lab.players, profile);
    const free = aims.filter(({ index }) => isFree(index));
    const steps = await newtonSteps(lab, profile, free, scale(scales, width), seeds, Math.abs(risk) / size ** 2);
    if (!steps)
      return { reason: `The risk cannot be measured near [${profile}]: no samples come, or the loss is not finite.` };
    const step = meanEach(steps);
    const found = { deviations: steps.map((own) => toStep(addScaled(own, step, -1))), release: true };
    const moved = (share: number) => toProfile(project(addScaled(profile, step, share), lab.bounds));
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
    reason: isShared
      ? 'The risk keeps falling as the search goes on. Give the platform `bounds`.'
      : 'The search for it did not converge.',
  };
}

/** For each seed, the step that would bring its slopes to zero. Parameters pressed against a bound stay. */
async function newtonSteps(lab: Lab, profile: Model, aims: Aim[], widths: Vector, seeds: number[], typical: number) {
  const { slopes, curvature } = await derivativesAt(
    lab,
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
      (least > 0 && profile[index] === lab.bounds[index][0]) || (most < 0 && profile[index] === lab.bounds[index][1]);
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
