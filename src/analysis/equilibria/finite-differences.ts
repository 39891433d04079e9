import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { multiply, nullDirections } from '../../math/matrices.ts';
import { transpose } from '../../math/statistics.ts';
import { addScaled, dot, mean, norm, scale, type Vector } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { simplexAsBox } from '../probe/joint-models.ts';
import { deployedOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';

/** One coordinate of a search: a parameter, and the risk to minimise over it. */
export interface Aim {
  index: number;
  risk(readings: Reading[]): number;
}

export interface Derivatives {
  /** For each seed, the slope of each aim's risk along its own parameter. */
  slopes: Vector[];
  /** How the mean slopes change with each of those parameters. */
  curvature: Vector[];
}

/** Beyond this many parameters, curvature comes from one seed: it costs a run for each pair, and need not be precise. */
const MOST_FOR_ALL_SEEDS = 3;

/** Finite differences of performative risks. Near a bound they are taken further in, and extrapolated. */
export async function derivativesAt(
  probe: DistributionProbe,
  profile: Model,
  aims: readonly Aim[],
  steps: Vector,
  seeds: number[],
): Promise<Derivatives> {
  const centre = [...profile];
  for (const [at, { index }] of aims.entries()) {
    const [low, high] = probe.bounds[index];
    centre[index] = clamp(profile[index], low + steps[at], high - steps[at]);
  }
  const { toProfile } = simplexAsBox(probe.players, profile);
  const readMoved = (moves: number[], sign: number, some: number[]) => {
    const moved = [...centre];
    for (const at of moves) moved[aims[at].index] += sign * steps[at];
    return probe.read(toProfile(moved), { release: true }, some);
  };
  const few = aims.length > MOST_FOR_ALL_SEEDS ? seeds.slice(0, 1) : seeds;
  const meanRisk = async ({ risk }: Aim, moves: number[], sign = 1) =>
    mean((await readMoved(moves, sign, few)).map(risk));

  const slopesAlong = async ({ risk }: Aim, at: number) => {
    const [above, below] = await Promise.all([readMoved([at], 1, seeds), readMoved([at], -1, seeds)]);
    return above.map((readings, seed) => (risk(readings) - risk(below[seed])) / (2 * steps[at]));
  };
  const curvatureOf = async (aim: Aim, row: number, column: number) => {
    const bend = async (moves: number[]) => {
      const [above, below, middle] = await Promise.all([
        meanRisk(aim, moves),
        meanRisk(aim, moves, -1),
        meanRisk(aim, []),
      ]);
      return above + below - 2 * middle;
    };
    if (row === column) return (await bend([row])) / steps[row] ** 2;
    const [both, first, second] = await Promise.all([bend([row, column]), bend([row]), bend([column])]);
    return (both - first - second) / (2 * steps[row] * steps[column]);
  };
  const [slopes, curvature] = await Promise.all([
    Promise.all(aims.map(slopesAlong)),
    Promise.all(aims.map((aim, row) => Promise.all(aims.map((_, column) => curvatureOf(aim, row, column))))),
  ]);
  const correction = multiply(
    curvature,
    aims.map(({ index }) => profile[index] - centre[index]),
  );
  const derivatives = { slopes: transpose(slopes).map((own) => addScaled(own, correction, 1)), curvature };

  const releasedAlong = async (_: Aim, at: number) => {
    const [[above], [below]] = await Promise.all([readMoved([at], 1, few), readMoved([at], -1, few)]);
    return scale(addScaled(deployedOf(above), deployedOf(below), -1), 1 / (2 * steps[at]));
  };
  return nullDirections(transpose(await Promise.all(aims.map(releasedAlong)))).reduce(pin, derivatives);
}

/** Projects out a direction that `release` undoes, such as the length of a model that is deployed normalised. */
function pin({ slopes, curvature }: Derivatives, direction: Vector): Derivatives {
  const across = (vector: Vector) => addScaled(vector, direction, -dot(vector, direction));
  const stiffness = norm(curvature.flat());
  const projected = transpose(transpose(curvature.map(across)).map(across));
  return {
    slopes: slopes.map(across),
    curvature: projected.map((row, at) => addScaled(row, direction, stiffness * direction[at])),
  };
}
