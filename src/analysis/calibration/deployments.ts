import { Table } from '../../data/table.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Intervention } from '../../scenario/interventions.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { checkTime, headingsOf, locate, timedRows } from './observations.ts';

/**
 * The interventions that replay a log. It has a `time` column, and `model` (or `model[0]`, `model[1]`, …), levers, or
 * both; `platform` says whose model it is. Each model is held until the next. An empty cell changes nothing.
 */
export function deploymentsIn(log: Table, scenario: Scenario, until = scenario.until): Intervention[] {
  if (!(log instanceof Table)) throw new InputError('A log of deployments is a table. Read it with readTable(path).');
  const levers = Object.keys(scenario.params).filter((name) => scenario.params[name].lever);
  const known = Object.fromEntries([...levers, 'model', 'platform'].map((name) => [name, {}]));
  const columns = headingsOf(log, known).map((heading) => {
    const place = locate(heading, known);
    if (place && (place.series === 'model' || place.component === undefined)) return { heading, ...place };
    throw new InputError(`${log.source}: ${unknownName('column', heading, Object.keys(known))}`);
  });
  const parts = columns
    .filter(({ series }) => series === 'model')
    .sort((a, b) => (a.component ?? 0) - (b.component ?? 0));
  if (parts.some(({ component = 0 }, at) => component !== at)) {
    throw new InputError(`${log.source}: a model needs one column for each of its numbers, from model[0] on.`);
  }
  const others = columns.filter((column) => !parts.includes(column));
  const numeric = others.filter(({ series }) => ['real', 'count'].includes(scenario.params[series]?.kind));
  const worded = others.filter((column) => !numeric.includes(column));
  const headings = (some: typeof columns) => some.map(({ heading }) => heading);

  const rows = timedRows(log, headings([...parts, ...numeric]), headings(worded));
  const interventions = rows.flatMap(({ time, numbers, texts, line }): Intervention[] => {
    const place = `${log.source}, line ${line}`;
    checkTime(time, until, place);
    const deploy = numbers.slice(0, parts.length).filter((number) => !Number.isNaN(number));
    if (deploy.length > 0 && deploy.length < parts.length) {
      throw new InputError(`${place}: part of the model is missing. Give all of its numbers, or none.`);
    }
    const cells = [
      ...numeric.map(({ series }, at) => [series, numbers[parts.length + at]] as const),
      ...worded.map(({ series }, at) => [series, texts[at].trim()] as const),
    ].filter(([, value]) => !Number.isNaN(value) && value !== '');
    const platform = cells.find(([name]) => !levers.includes(name))?.[1];
    const set = cells
      .filter(([name]) => levers.includes(name))
      .map(([name, value]) => [name, scenario.params[name].parse(value, `${place}: ${name}`)]);
    const change = {
      ...(set.length > 0 && { set: Object.fromEntries(set) }),
      ...(deploy.length > 0 && { deploy, hold: true, ...(platform !== undefined && { platform: String(platform) }) }),
    };
    return Object.keys(change).length > 0 ? [{ at: time, ...change }] : [];
  });
  if (interventions.length > 0) return interventions.sort((a, b) => a.at - b.at);
  throw new InputError(`${log.source} has no deployments. Give a column "model", or one for a lever, beside "time".`);
}
