// Simulation optimization: the setting at which the mean of a series' last value is greatest or least. A winner is
// picked (`selection.ts`), and then tested on fresh seeds against the other finalists and along each axis, by paired
// differences (`confirmation.ts`). Its value comes from further seeds again, which have had no say in the choice.

import { InputError } from '../../kernel/errors.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import type { Estimate } from '../../math/statistics.ts';
import { replayCommand } from '../../scenario/command.ts';
import { count, type Params } from '../../scenario/param.ts';
import { type Stored, seedParam } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type Axis, Box, type Variation } from '../ranges.ts';
import { Objective } from '../series/objective.ts';
import { checkStudy, replicatesParam, type StudyOptions, seedsAffordable } from '../study.ts';
import { Candidates, rounded } from './candidates.ts';
import { confirm, type Rival, type Slice } from './confirmation.ts';
import { explore, race, refine } from './selection.ts';

export interface OptimizeOptions<P extends Params = Params> extends StudyOptions<P> {
  /** Each parameter's range or values. */
  vary: Record<string, Variation>;
  /** The series whose last value counts: `NAME`, or `NAME.0` in a list. Give this or `minimize`. */
  maximize?: string;
  minimize?: string;
  /** Move the varied levers at this time, instead of setting them from the start. */
  at?: number;
  /** About how many settings the search tries. Default: 100 for each parameter, and 100 more. */
  samples?: number;
}

export interface Optimum {
  measure: string;
  goal: 'maximize' | 'minimize';
  /** `replay` is the command for one of the runs behind `value`. */
  best: { params: Record<string, Stored>; replay: string };
  /** The mean last value at the best setting, on seeds that played no part in choosing it. */
  value: Estimate;
  /** The parameters that matter, and whose best lies at an end of their range. */
  edges: Record<string, 'low' | 'high'>;
  /** The parameters whose best cannot be told from any of their other values. */
  indifferent: string[];
  /** Settings far from the best that cannot be told from it. */
  rivals: Rival[];
  slices: Record<string, Slice>;
  /** False if fresh seeds kept showing a better setting. */
  isSettled: boolean;
  runs: number;
  /** The runs that ended on no finite number, which rules a setting out. */
  ruledOut: number;
  /** Of the runs behind `value`: those that diverged or stopped early, which count, and those with no number. */
  cutShort: number;
  missing: number;
  /** For `stopTime`: those that had not stopped by the end, and count with that time. */
  unstopped: number;
}

const USUAL_REPLICATES = 16;
/** Where runs are cheap: the default seeds of the test, and of the value. */
const [MOST_TESTING, MOST_MEASURING] = [128, 256];
/** About how many points along each axis are tested. */
const TESTED = 10;
const MOST_ATTEMPTS = 3;
/** As a share of the range. */
const AT_THE_EDGE = 0.02;

/** Finds the parameters, levers or learner settings that maximize or minimize the last value of a series. */
export async function optimize<P extends Params>(
  scenario: Scenario<P>,
  options: OptimizeOptions<NoInfer<P>>,
): Promise<Optimum> {
  checkStudy('optimize', options, ['vary', 'maximize', 'minimize', 'at', 'samples']);
  const goal = options.maximize === undefined ? 'minimize' : 'maximize';
  const measure = options[goal];
  if (typeof measure !== 'string' || (goal === 'maximize' && options.minimize !== undefined)) {
    throw new InputError('Name one series, with either --maximize or --minimize.');
  }
  const box = Box.of(scenario, options.vary, options.params);
  const { axes } = box;
  const replicates = replicatesParam(2).parse(options.replicates ?? USUAL_REPLICATES, '--replicates');
  const budget = count(1, { min: 30, max: 100_000 }).parse(options.samples ?? 100 * (axes.length + 1), '--samples');
  const random = namedRandom(seedParam.parse(options.seed ?? seedParam.default, 'seed'), 'optimize');
  const objective = new Objective(scenario, box, measure, options);
  const candidates = new Candidates(objective, options, goal === 'maximize' ? -1 : 1);
  const effort = { budget, replicates, random };
  // The search, and then a race and a test along each axis.
  objective.planned = budget + replicates * (12 + 16 * axes.length);

  const finalists = await race(candidates, await explore(candidates, effort), effort);
  const [leader] = finalists;
  if (!leader) {
    throw new InputError(
      `${measure} ended on no finite number in ${candidates.ruledOut} of ${objective.runs} runs, which rules out every setting found. Narrow the ranges, or change --until.`,
    );
  }
  const seedsFor = (points: number, most: number) =>
    options.replicates === undefined ? seedsAffordable(points * candidates.reactions, replicates, most) : replicates;
  const testing = seedsFor(TESTED * axes.length, MOST_TESTING);
  let tested = await confirm(candidates, await refine(candidates, leader, effort), finalists, testing);
  for (let attempt = 1; tested.better && attempt < MOST_ATTEMPTS; attempt++) {
    tested = await confirm(candidates, await refine(candidates, tested.better, effort), finalists, testing);
  }

  const { winner, slices, rivals, better } = tested;
  const seeds = candidates.freshSeeds(seedsFor(1, MOST_MEASURING));
  const [endings] = await candidates.run([winner], seeds);
  const params = candidates.settingAt(winner);
  const indifferent = Object.keys(slices).filter((name) => slices[name].points.every(({ isTied }) => isTied));
  const edges = axes.flatMap((axis, index) => {
    const edge =
      axis.name in params && !indifferent.includes(axis.name) && edgeOf(axis, winner[index], params[axis.name]);
    // In a wide range a peak may lie near an end that is clearly worse, and then it is no edge.
    return edge && slices[axis.name].points.at(edge === 'low' ? 0 : -1)?.isTied ? [[axis.name, edge]] : [];
  });
  const replay = replayCommand(scenario, { ...objective.inputsAt(rounded(winner)), seed: seeds[0] });
  return {
    measure,
    goal,
    best: { params, replay },
    value: candidates.meansOf([endings])[0],
    edges: Object.fromEntries(edges),
    indifferent,
    rivals,
    slices,
    isSettled: !better,
    runs: objective.runs,
    ruledOut: candidates.ruledOut,
    cutShort: endings.filter(({ isCutShort }) => isCutShort).length,
    missing: endings.filter(({ value }) => Number.isNaN(value)).length,
    unstopped: endings.filter(({ outlasted }) => outlasted !== undefined).length,
  };
}

function edgeOf(axis: Axis, share: number, value: Stored): 'low' | 'high' | undefined {
  if ('values' in axis) return undefined;
  if (value === axis.low || share <= AT_THE_EDGE) return 'low';
  return value === axis.high || share >= 1 - AT_THE_EDGE ? 'high' : undefined;
}
