// A worker that runs out of memory takes its tab with it, and cannot ask how much is left. So a run that is far larger
// or longer than its scenario's default is first tried small, and refused if the extrapolation does not fit.

import { assertRoomFor, SAMPLE } from '../../../kernel/agents/memory.ts';
import { mapValues } from '../../../kernel/copy.ts';
import { InputError, messageOf, RunError } from '../../../kernel/errors.ts';
import { World } from '../../../kernel/world.ts';
import { sum } from '../../../math/vectors.ts';
import { resolveParams } from '../../../scenario/resolve.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import { type RunOptions, start } from '../../../scenario/simulation.ts';
import { STOP_TIME } from '../../../scenario/stopped.ts';
import { FieldError, type Prefix } from '../../view.ts';

/** Up to this many times its default size, a run is judged by its agents alone, and so alike on any machine. */
const COUNTED_GROWTH = 100;
/** In milliseconds. Beyond that size, data outside agents may fill the tab, and only their set-up time shows them. */
const SLOWEST_TRIAL = 1000;
/** Runs up to this length are not tried first. */
const SHORT_RUN = 1000;
const TRIAL_REACTIONS = 100_000;
const TRIAL_NUMBERS = 10_000;
const MOST_REACTIONS = 2e8;
const MOST_NUMBERS_RECORDED = 2e6;

/** `prefix` says which future is refused. */
const refusal = (reason: string, fields: FieldError['fields'], prefix: Prefix) =>
  new FieldError(
    `${prefix === 'change.' ? 'In the other future, ' : ''}${reason} Copy command gives the same run for a terminal.`,
    fields,
  );

/** A failure says nothing of size, and the run itself will report it. */
function unlessFailing<Output>(work: () => Output): Output | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RunError || error instanceof InputError) return undefined;
    throw error;
  }
}

/** Sets the world up with its counts raised from their defaults, at most tenfold at a time. */
function assertNotTooLarge(scenario: Scenario, { params, seed }: RunOptions, prefix: Prefix): void {
  const raised = Object.fromEntries(
    [...resolveParams(scenario.params, params)].flatMap(([name, { param, value }]) => {
      const [from, to] = [Math.max(1, Number(param.default)), Number(value)];
      return param.kind === 'count' && to > from ? [[name, { from, to }]] : [];
    }),
  );
  const steps = Math.ceil(sum(Object.values(raised).map(({ from, to }) => Math.log10(to / from))));
  const names = Object.keys(raised);
  const fields = names.map((name) => `${prefix}${name}` as const);
  const tooLarge = (reason: string) =>
    refusal(`${names.join(' or ')} is too large for a browser. ${reason}`, fields, prefix);
  let previous = { sizes: new Map<string, number>(), duration: Infinity };
  for (let step = 0; steps > 1 && step < steps; step++) {
    const counts = mapValues(raised, ({ from, to }) => Math.round(from * (to / from) ** (step / steps)));
    const began = performance.now();
    const trial = unlessFailing(() => start(scenario, { params: { ...params, ...counts }, seed }).advance(0));
    const duration = performance.now() - began;
    const crowds = trial ? [...World.contentsOf(trial.world).rosters.items.values()] : [];
    for (const { name, size, agents } of crowds) {
      const growth = size / (previous.sizes.get(name) || Infinity);
      // The estimate is good to about two digits.
      const expected = Number((size * growth ** (steps - step)).toPrecision(2));
      try {
        if (size >= SAMPLE) assertRoomFor(name, expected, agents.slice(0, SAMPLE));
      } catch (error) {
        throw tooLarge(`About ${messageOf(error)}`);
      }
    }
    if (10 ** steps > COUNTED_GROWTH && duration > Math.max(SLOWEST_TRIAL, 3 * previous.duration))
      throw tooLarge('Even a small part is slow to set up.');
    previous = { sizes: new Map(crowds.map(({ name, size }) => [name, size])), duration };
  }
}

/** Runs the start, to see how fast work and recorded numbers mount up. */
function assertNotTooLong(scenario: Scenario, inputs: RunOptions & { until: number }, prefix: Prefix): void {
  const { until } = inputs;
  if (until <= SHORT_RUN) return;
  const longest = unlessFailing(() => {
    const trial = start(scenario, inputs);
    const { engine, series } = World.contentsOf(trial.world);
    // Its author knows that it stops by itself.
    if (series.items.has(STOP_TIME) && until <= scenario.until) return Infinity;
    for (let time = 1; time < until; time *= 2) {
      if (trial.advance(time).peek() === Infinity) break;
      const numbers = sum([...series.items.values()].map(({ values }) => values.flat().length));
      const isEnough =
        time > 1 && (engine.reactions > TRIAL_REACTIONS || numbers > TRIAL_NUMBERS || time > 1e3 * scenario.until);
      if (isEnough) return time * Math.min(MOST_REACTIONS / engine.reactions, MOST_NUMBERS_RECORDED / numbers);
    }
    return Infinity;
  });
  const most = Math.max(SHORT_RUN, Number((longest ?? Infinity).toPrecision(1)));
  if (until > most) throw refusal(`until can be at most ${most} for this run in a browser.`, ['until'], prefix);
}

export function assertFitsInTab(scenario: Scenario, inputs: RunOptions & { until: number }, prefix: Prefix): void {
  assertNotTooLarge(scenario, inputs, prefix);
  assertNotTooLong(scenario, inputs, prefix);
}
