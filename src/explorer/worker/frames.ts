import { OutcomeReader } from '../../analysis/counterfactuals/outcomes.ts';
import { tidyCsv } from '../../charts/web/csv.ts';
import { InputError } from '../../kernel/errors.ts';
import { World } from '../../kernel/world.ts';
import { platformsOf } from '../../learning/platform/platforms.ts';
import { populationTerm } from '../../scenario/guide/names.ts';
import type { Intervention } from '../../scenario/interventions.ts';
import { count } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, Simulation, start } from '../../scenario/simulation.ts';
import { FieldError, forkPart, runPart, toAddress, type View } from '../view.ts';
import { impactOn } from './agents/affected.ts';
import { biographiesOf } from './agents/biography.ts';
import { dotsOf } from './agents/dots.ts';
import { entryOf } from './catalogue.ts';
import { explain } from './failure.ts';
import { forkOf, runOf, timeOf } from './inputs.ts';
import { describeIntervention } from './interventions.ts';
import { openingOf } from './opening.ts';
import { pilotRun } from './pilot-run.ts';
import { panelsOf } from './series-charts.ts';
import { theoriesFor } from './theory.ts';

/** A cache of one entry, which is replaced when the key changes or the item is stale. */
function latest<Item>() {
  let kept: { key: string; item: Item } | undefined;
  return (key: string, make: () => Item, isStale?: (item: Item) => boolean): Item => {
    // Let go first, so that two large worlds are not held at once.
    if (kept?.key !== key || isStale?.(kept.item)) kept = undefined;
    kept ??= { key, item: make() };
    return kept.item;
  };
}

/** Only a world can judge a model that is deployed by hand. */
function plan(simulation: Simulation, intervention: Intervention): void {
  try {
    simulation.intervene(intervention);
  } catch (error) {
    throw error instanceof InputError && intervention.deploy !== undefined
      ? new FieldError(error.message, ['deploy'])
      : error;
  }
}

/** A live run that can be shown at any time. Going back is a replay. */
function liveRun() {
  const simulations = latest<{ simulation: Simulation; reader: OutcomeReader }>();
  return (view: View, scenario: Scenario, options: RunOptions, time: number, isForked: boolean) => {
    const key = toAddress(view) + JSON.stringify([options.follow, isForked]);
    const { simulation, reader } = simulations(
      key,
      () => {
        const started = new Simulation(scenario, { ...options, interventions: [] }, { isTraced: true });
        for (const intervention of options.interventions ?? []) plan(started, intervention);
        return { simulation: started, reader: new OutcomeReader(started.world, isForked) };
      },
      (kept) => kept.simulation.now > time,
    );
    const shown = { simulation, reader, contents: World.contentsOf(simulation.world) };
    try {
      simulation.advance(time);
      return { ...shown, failure: undefined };
    } catch (error) {
      return { ...shown, failure: explain(error) };
    }
  };
}

function pilotOf(view: View) {
  const { scenario, inputs } = runOf(view);
  const pilot = pilotRun(scenario, inputs);
  const theories = theoriesFor(scenario, entryOf(view.scenario).claims, inputs, pilot.sizes);
  return { ...pilot, theories };
}

const pilots = latest<ReturnType<typeof pilotOf>>();
const [baselineAt, changedAt] = [liveRun(), liveRun()];

function futuresOf(view: View) {
  const { scenario, inputs } = runOf(view);
  const time = timeOf(view, inputs.until);
  const fork = forkOf(view);
  const pilot = pilots(toAddress(runPart(view)), () => pilotOf(view));
  const portrait = pilot.portraits.find(({ name }) => name === view.population) ?? pilot.portraits.at(0);
  const id = view.agent === undefined ? undefined : count(0).parse(view.agent, 'agent');
  const follow = portrait && id !== undefined ? [{ population: portrait.name, id }] : [];
  const baseline = baselineAt(runPart(view), scenario, { ...inputs, follow }, time, Boolean(fork));
  const changed = fork && changedAt(forkPart(view), scenario, { ...fork.inputs, follow }, time, true);
  return { inputs, time, at: fork?.at ?? 0, pilot, portrait, baseline, changed };
}

/** Everything that the page shows of the run at the view's time. */
export function frame(view: View) {
  const { inputs, time, at, pilot, portrait, baseline, changed } = futuresOf(view);
  const { until, interventions = [] } = inputs;
  const futures = changed ? [baseline, changed] : [baseline];
  const [before, after] = futures.map(({ contents }) => contents.rosters.items.get(portrait?.name ?? ''));
  // A run that has failed may fail again when it is asked who belongs to a collective.
  const failure = baseline.failure ?? changed?.failure;
  const [impact, affected] =
    portrait && before && after && changed && !failure
      ? impactOn(
          { crowd: before, outcomes: baseline.reader.read(portrait.name) },
          { crowd: after, outcomes: changed.reader.read(portrait.name) },
          portrait.fields,
        )
      : [];
  const crowd = after ?? before;
  const panels = panelsOf(baseline.contents.series.items, {
    until,
    guide: pilot.guide,
    pilot: pilot.series,
    theories: pilot.theories,
    fork: changed && time >= at ? { at, series: changed.contents.series.items } : undefined,
  });
  return {
    scenario: view.scenario,
    time,
    until,
    failure,
    opening: openingOf(pilot.guide.view),
    interventions: interventions.map((one) => describeIntervention(one, pilot.guide)).join(' '),
    hasPlatform: pilot.hasPlatform,
    populations: pilot.portraits.map(({ name }) => [name, populationTerm(pilot.guide, name).label] as const),
    panels,
    dots: portrait && crowd && dotsOf(crowd, portrait, pilot.guide, view, time >= at ? affected : undefined),
    impact,
    trace: (changed ?? baseline).contents.engine.wiring?.trace,
    /** One for each future, if an agent is followed. */
    biographies: biographiesOf(
      futures.map(({ contents }) => contents),
      pilot.guide,
    ),
  };
}

export type Frame = ReturnType<typeof frame>;

/** Each platform's model at the view's time, as JSON: the starting point for deploying one by hand. */
export function deployed(view: View) {
  const { scenario, inputs } = runOf(view);
  const { world } = start(scenario, inputs).advance(timeOf(view, inputs.until));
  return platformsOf(world).map((platform) => {
    const { names, bounds, release } = platform.problem;
    // A function has no JSON.
    const json: string | undefined = JSON.stringify(platform.exported(platform.deployed));
    return { name: platform.name, json, names, bounds: release ? undefined : bounds };
  });
}

/** The series so far, as `run --out` writes them. The other future's follow under names of their own. */
export function csv(view: View): string {
  const { baseline, changed } = futuresOf({ ...view, agent: undefined });
  const result = baseline.simulation.result();
  const others = [...(changed?.contents.series.items ?? [])].map(([name, series]) => [`${name} (what if)`, series]);
  return tidyCsv({ ...result, series: { ...result.series, ...Object.fromEntries(others) } });
}
