// The `performative` command line, declared with Commander. Each subcommand's action is a file in `commands/`, imported
// only when it is used. A typical one loads the scenario and its inputs (`load.ts`), calls the library, and prints or
// saves the result through `output/`.
// Read `commands/run.ts` next. `main.ts` is the executable, and `failure.ts` maps errors to exit statuses.

import { Command, Option } from 'commander';
import { version } from '../node/package.ts';
import {
  alternatives,
  assignments,
  calibrationOption,
  chartOption,
  deploymentsOption,
  distinctAssignments,
  interveneOption,
  jsonOption,
  logOption,
  outOption,
  repeated,
  scenarioArgument,
  seedOption,
  setOption,
  untilOption,
  varyOption,
  workersOption,
} from './options.ts';
import { printAside, reserveStandardOutput } from './output/print.ts';

/** Takes a command's arguments and then its options. It may return an exit status. */
type Action = (...args: never[]) => Promise<unknown>;

export const program = new Command('performative')
  .description('What happens when a deployed model changes the people it predicts?')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (message) => printAside(message.trimEnd()) })
  .hook('preAction', (_program, command) => {
    if (command.opts().json) reserveStandardOutput();
  });

/** Declares a command. Its action is the default export of its file, which loads only when the command is used. */
function command(name: string, about: string, load: () => Promise<{ default: Action }>): Command {
  return program
    .command(name)
    .description(about)
    .action(async (...args) => {
      const status = await (await load()).default(...(args as never[]));
      if (typeof status === 'number') process.exitCode = status;
    });
}

/** A command whose action takes the scenario's address and `SharedOptions`, which `loadRun` turns into inputs. */
const scenarioCommand = (...declaration: Parameters<typeof command>): Command =>
  command(...declaration)
    .addArgument(scenarioArgument)
    .addOption(setOption)
    .addOption(seedOption)
    .addOption(untilOption)
    .addOption(jsonOption);

command('list', 'list the built-in scenarios', () => import('./commands/list.ts')).addOption(jsonOption);

command('describe', "show a scenario's parameters and its loop", () => import('./commands/describe.ts'))
  .addArgument(scenarioArgument)
  .addOption(setOption)
  .option('--until <time>', 'how far to trace the loop (default: a short pilot run)')
  .addOption(jsonOption);

command('new', 'write a scenario to start from', () => import('./commands/new.ts'))
  .argument('<name>', 'the name of the scenario, or the path of its file')
  .addOption(jsonOption);

command('replay', 'run a saved result again and compare', () => import('./commands/replay.ts'))
  .argument('<file>', 'a result saved as JSON')
  .addOption(jsonOption);

scenarioCommand('run', 'run a scenario and show what happened', () => import('./commands/run.ts'))
  .addOption(outOption())
  .addOption(chartOption)
  .addOption(logOption)
  .option('--replicates <n>', 'show the mean of this many seeds, with a band')
  .addOption(workersOption)
  .addOption(interveneOption)
  .addOption(deploymentsOption)
  .addOption(calibrationOption)
  .option('--follow <population:id>', "print an agent's biography; repeatable", repeated);

command('explore', 'watch, change and fork a scenario in the browser', () => import('./commands/explore.ts'))
  .argument('[scenario]', 'a built-in name, a .ts or .js file, or FILE#NAME (default: the gallery)')
  .addOption(setOption)
  .addOption(seedOption)
  .addOption(untilOption)
  .option('--port <n>', 'where to listen on 127.0.0.1; 0 takes any free port (default: 4680, or any if that is taken)')
  .addOption(new Option('--export <folder>', 'write a static site instead of serving').conflicts('port'))
  .option('--publish-tables', 'let --export put the tables given with --set into the site')
  .addOption(jsonOption);

command('check', 'try to break claims with simulated agents', () => import('./commands/check.ts'))
  .addOption(outOption())
  .addOption(chartOption)
  .argument('[scenario]', 'a built-in name, or a file that exports claims (default: every built-in claim)')
  .option('--claim <text>', 'only the claims whose names hold this text')
  .option('--cases <n>', 'how many cases to try for each claim (default: 25)')
  .option('--rarest <share>', 'the rarest regime to look for, as a share of runs (default: 0.01)')
  .option('--quick', 'three cases, with no search or shrinking, and regimes down to 0.1')
  .option('--only <json>', 'try just these drawn values, as in {"sensitivity":0.5}')
  .addOption(
    new Option('--break-agents', 'break each behaviour in turn, and report the claims that never notice').conflicts([
      'only',
      'rarest',
      'chart',
    ]),
  )
  .addOption(seedOption)
  .addOption(jsonOption)
  .addOption(workersOption);

scenarioCommand('threshold', 'find where a property flips', () => import('./commands/threshold.ts'))
  .addOption(outOption())
  .addOption(logOption)
  .requiredOption('--vary <name=low:high>', 'the parameter, and the range to search')
  .option('--claim <text>', "the property is this one of the scenario's or file's claims")
  .addOption(new Option('--property <name>', 'or else: contracts (default) or convex').conflicts('claim'))
  .option('--resolution <width>', 'stop at an interval this narrow (default: a hundredth of the range)')
  .option('--replicates <n>', 'the most seeds to spend on one value (default: 128)')
  .addOption(workersOption);

scenarioCommand(
  'sweep',
  'run a scenario over a grid, a sample or a table of points',
  () => import('./commands/sweep.ts'),
)
  .option('--vary <name=values>', 'a,b,c or low:high:count, or low:high to draw from; repeatable', distinctAssignments)
  .option('--samples <n>', 'how many points to draw from the low:high ranges')
  .option('--design <name>', 'how to draw them: random (default), latin or sobol')
  .option('--points <file>', 'a table with a column for each parameter and a row for each point')
  .option('--replicates <n>', 'runs at each point (default: 1)')
  .requiredOption(
    '--out <path>',
    'the folder for the runs, which the same command resumes, or an .html, .svg, .json or .csv file; repeatable',
    repeated,
  )
  .option('--plot <series>', 'what to chart (default: the first three); repeatable', repeated)
  .option('--over <series>', 'what to chart it against (default: the parameters)')
  .addOption(chartOption)
  .addOption(logOption)
  .option('--series', 'also keep the full series, as Parquet, and chart them over time')
  .addOption(workersOption)
  .option('--time-limit <seconds>', 'for each run (default: 3600)')
  .option('--memory-limit <megabytes>', 'for each run (default: 2048)')
  .option('--queue <url>', 'let workers do the runs, through this Redis')
  .option('--shard <i/n>', 'do only the i-th of n parts, counted from 1')
  .hook('preAction', async (sweep) => (await import('./head-start.ts')).startThreadsAhead(sweep.opts()));

command('merge', 'gather the shards of a sweep', () => import('./commands/merge.ts'))
  .argument('<folders...>', "the shards' folders")
  .requiredOption('--out <folder>', 'where the whole sweep goes')
  .option('--scenario <file>', "the scenario, if it is your own, so that charts take its guide's words")
  .addOption(jsonOption);

command('worker', 'do the runs of sweeps on a queue', () => import('./commands/worker.ts'))
  .addArgument(scenarioArgument)
  .requiredOption('--queue <url>', 'the Redis to take runs from')
  .addOption(workersOption)
  .option('--file <path>', 'a learner that sweeps may use, or a table that lies elsewhere here; repeatable', repeated);

scenarioCommand('tournament', 'rank learners on one scenario', () => import('./commands/tournament.ts'))
  .addOption(outOption())
  .addOption(chartOption)
  .option('--plot <measure>', 'chart regret, distance-to-stable, distance-to-optimum or a series; repeatable', repeated)
  .addOption(
    new Option('--over <axis>', 'what to chart it against (default: time)').choices(['time', 'samples', 'deployments']),
  )
  .addOption(logOption)
  .option('--learners <names>', 'built-in names or files, comma-separated (default: all built-in ones)')
  .option(
    '--tune <learner.setting=value>',
    "change one learner's setting; with a,b,c it enters with each; repeatable",
    assignments,
  )
  .addOption(workersOption)
  .option('--by <measure>', 'rank by regret, risk, samples or deployments (default: regret)')
  .option('--replicates <n>', 'how many seeds each learner runs on (default: 8)')
  .option('--wait <rounds>', 'measure final risks after this many rounds, not once agents have settled');

scenarioCommand('sobol', 'find which parameters drive a series', () => import('./commands/studies/sobol.ts'))
  .addOption(varyOption)
  .requiredOption('--measure <series>', 'the series whose last value to explain')
  .option('--samples <n>', 'how many points to draw (default: until the intervals are narrow)')
  .addOption(outOption())
  .addOption(workersOption);

scenarioCommand('optimize', 'find the best setting', () => import('./commands/studies/optimize.ts'))
  .addOption(varyOption)
  .option('--maximize <series>', 'the series whose last value should be greatest')
  .option('--minimize <series>', 'or else least')
  .option('--at <time>', 'move the varied levers at this time (default: set them from the start)')
  .option('--samples <n>', 'about how many settings to try (default: 100 for each parameter, and 100 more)')
  .option('--replicates <n>', 'how many fresh seeds the best is measured on (default: 16, or more if cheap)')
  .addOption(outOption())
  .addOption(chartOption)
  .addOption(logOption)
  .addOption(workersOption);

scenarioCommand('analyze', 'find stable points, the optimum and the risk curve', () => import('./commands/analyze.ts'))
  .addOption(outOption())
  .addOption(chartOption)
  .option('--replicates <n>', 'how many seeds each estimate rests on (default: 8)')
  .option('--samples <n>', 'how many samples to gather in each run')
  .option('--wait <rounds>', 'listen after this many rounds (default: once the agents have settled)')
  .addOption(workersOption);

scenarioCommand('compare', 'fork a run, and measure what a change does', () => import('./commands/compare.ts'))
  .addOption(outOption())
  .addOption(chartOption)
  .option('--change <name=value>', 'a new value; repeat one name to measure power over its values', alternatives)
  .option('--deploy <json>', "a model to deploy in place of the platform's own; repeatable likewise", repeated)
  .option('--hold', 'keep that model, and stop learning')
  .option('--platform <name>', 'whose model it is, if there are several')
  .option('--send <channel=json>', 'an event to inject; repeatable likewise', alternatives)
  .option('--at <time>', 'when the runs part (default: 0)')
  .option('--replicates <n>', 'how many pairs of runs (default: 8, or up to 64 if cheap)')
  .option('--outcome <field>', "the field of an agent's state to compare (default: all)")
  .option('--by <field>', 'report by subgroup of this field')
  .option('--population <name>', 'whose agents to compare (default: all)')
  .addOption(deploymentsOption)
  .addOption(calibrationOption)
  .addOption(workersOption);

scenarioCommand('calibrate', 'fit parameters to observed series', () => import('./commands/studies/calibrate.ts'))
  .requiredOption('--observed <file>', 'a table with a time column and one for each series, or what run --out saved')
  .requiredOption('--fit <name=low:high>', 'a parameter to fit, and its range; repeatable', distinctAssignments)
  .option('--series <names>', 'which to fit, comma-separated (default: all in the file)')
  .option('--hold-out <time>', 'leave the times from this one on out of the fit, and test it on them')
  .option('--noise <series=sd>', 'a known measurement error (default: estimated); repeatable', assignments)
  .addOption(deploymentsOption)
  .addOption(interveneOption)
  .option('--replicates <n>', 'how many runs the intervals rest on (default: 78 for two parameters)')
  .option('--effort <factor>', 'multiplies the runs that search the ranges (default: 1)')
  .addOption(outOption())
  .addOption(chartOption)
  .addOption(logOption)
  .addOption(workersOption);
