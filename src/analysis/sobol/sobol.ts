// Variance-based sensitivity analysis (Sobol 1993). Parameters are drawn from their ranges, and the variance of a
// series' last value is shared out among them and the seed. Points come from independently scrambled copies of Sobol's
// sequence (`sequence.ts`), and the scatter between the copies gives the intervals. Read `estimators.ts` next.

import { InputError } from '../../kernel/errors.ts';
import { rootKey } from '../../kernel/random/keys.ts';
import type { Estimate } from '../../math/statistics.ts';
import { replayCommand } from '../../scenario/command.ts';
import { count, type Params } from '../../scenario/param.ts';
import { seedParam } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { Box, type Variation } from '../ranges.ts';
import { type Look, Objective } from '../series/objective.ts';
import { checkStudy, type StudyOptions, seedsAffordable } from '../study.ts';
import { type Row, rowPoints, type Shares, sharesOf } from './estimators.ts';
import { sobolAxis } from './sequence.ts';

export interface SobolOptions<P extends Params = Params> extends Omit<StudyOptions<P>, 'replicates'> {
  /** Each parameter's range or values, all equally likely. */
  vary: Record<string, Variation>;
  /** The series whose last value is explained: `NAME`, or `NAME.0` in a list. */
  measure: string;
  /** How many points to draw. Each costs three runs, and one for each parameter. Default: until intervals are narrow. */
  samples?: number;
}

/** Every index is a share of the whole variance, noise included. */
export interface Sensitivity {
  measure: string;
  /** What each parameter does to the mean over seeds: by itself, and also together with others. */
  indices: Record<string, { first: Estimate; total: Estimate }>;
  /** The share due to the seed: what would remain with every parameter fixed. */
  noise: Estimate;
  /** A few extreme runs carry the variance, so the intervals are wide. */
  isHeavyTailed: boolean;
  samples: number;
  runs: number;
  /** The runs that diverged, or whose series stopped early. Their last values count. */
  cutShort: number;
}

const BLOCKS = 16;
const samplesParam = count(256, { min: 64, max: 2 ** 20 });
const WANTED_MARGIN = 0.02;
const [FEWEST_IF_CHEAP, MOST_USUAL_SAMPLES] = [2048, 8192];
/** About a minute's work. It is counted in reactions, so that results do not depend on the machine. */
const MOST_USUAL_REACTIONS = 2e8;
const HEAVY_TAIL = 0.1;

/** Which parameters drive the last value of a series, and how much of its variance is due to the seed. */
export async function sobol<P extends Params>(
  scenario: Scenario<P>,
  options: SobolOptions<NoInfer<P>>,
): Promise<Sensitivity> {
  checkStudy('sobol', options, ['vary', 'measure', 'samples']);
  if ('replicates' in options) throw new InputError('Every point of `sobol` has seeds of its own. Give `samples`.');
  const { vary, measure, params } = options;
  if (typeof measure !== 'string') throw new InputError('Name the series to explain, as `measure`.');
  const seed = seedParam.parse(options.seed ?? seedParam.default, 'seed');
  const asked = samplesParam.parse(options.samples ?? samplesParam.default, '--samples');
  const objective = new Objective(scenario, Box.of(scenario, vary, params), measure, options);
  const { axes } = objective.box;
  const runsPerRow = axes.length + 3;

  const blocks = Array.from({ length: BLOCKS }, (): Row[] => []);
  const spent = { cutShort: 0, reactions: 0 };
  async function extendTo(size: number): Promise<void> {
    objective.planned = size * BLOCKS * runsPerRow;
    for (const [block, rows] of blocks.entries()) {
      const looks = looksOf(axes.length, rows.length, size, seed, String(block));
      const endings = await objective.endings(looks);
      for (const [at, { value, isCutShort, reactions }] of endings.entries()) {
        if (!Number.isFinite(value)) {
          const replay = replayCommand(scenario, { ...objective.inputsAt(looks[at].point), seed: looks[at].seed });
          throw new InputError(
            `${measure} ended on ${value} in a run, so it has no variance. Narrow the ranges, or end the run at another time.\nReplay: ${replay}`,
          );
        }
        spent.cutShort += Number(isCutShort);
        spent.reactions += reactions;
      }
      for (let at = 0; at < endings.length; at += runsPerRow) {
        const points = looks.slice(at, at + runsPerRow).map(({ point }) => point);
        rows.push({ points, values: endings.slice(at, at + runsPerRow).map(({ value }) => value) });
      }
    }
  }

  let size = Math.ceil(asked / BLOCKS);
  await extendTo(size);
  let shares = sharesOf(blocks);
  const mayDouble = () => size * BLOCKS < MOST_USUAL_SAMPLES && 2 * spent.reactions <= MOST_USUAL_REACTIONS;
  // Intervals look narrow until a rare outcome first turns up, so cheap runs go on looking for one.
  const isEarly = () => 2 * size * BLOCKS <= seedsAffordable(spent.reactions / (size * BLOCKS), 0, FEWEST_IF_CHEAP);
  while (options.samples === undefined && (isEarly() || (shares && !isPrecise(shares))) && mayDouble()) {
    size *= 2;
    await extendTo(size);
    shares = sharesOf(blocks);
  }
  if (!shares) {
    throw new InputError(
      `${measure} ended at ${blocks[0][0].values[0]} in all ${objective.runs} runs, so it has no variance to share out. Widen the ranges, or choose another series.`,
    );
  }
  const { first, total, noise, extreme } = shares;
  return {
    measure,
    indices: Object.fromEntries(axes.map(({ name }, index) => [name, { first: first[index], total: total[index] }])),
    noise,
    isHeavyTailed: extreme > HEAVY_TAIL,
    samples: size * BLOCKS,
    runs: objective.runs,
    cutShort: spent.cutShort,
  };
}

const isPrecise = ({ first, total, noise }: Shares) =>
  [...first, ...total, noise].every(({ value, low, high }) => Math.max(high - value, value - low) <= WANTED_MARGIN);

/** The runs of a block's rows, each in the order of a `Row`. */
function looksOf(dimension: number, from: number, to: number, seed: number, block: string): Look[] {
  const axes = Array.from({ length: 2 * dimension }, (_, axis) => sobolAxis(axis, seed, block));
  return Array.from({ length: to - from }, (_, step) => from + step).flatMap((row) => {
    const shares = axes.map((shareAt) => shareAt(row));
    const [first, second] = rootKey(seed, 'row', block, String(row)).map((word) => word >>> 0);
    const points = rowPoints(shares.slice(0, dimension), shares.slice(dimension));
    return points.map((point, at) => ({ point, seed: at === 1 || at === 2 ? second : first }));
  });
}
