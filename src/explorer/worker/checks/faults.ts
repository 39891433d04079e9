import { messageOf } from '../../../kernel/errors.ts';
import { type FieldName, forkPart, parameterOf, type View } from '../../view.ts';
import { entryOf, list } from '../catalogue.ts';
import { parseFork } from '../inputs.ts';

export type Faults = Partial<Record<FieldName, string>>;

/** A field comes after those that decide what it may hold, and a setting after its parameter. */
const ORDER = ['seed', 'until', 'set', 'interventions', 'fork', 'change', 'deploy', 'hold', 'platform'];
const rank = (field: string) => ORDER.indexOf(field.split('.')[0]) + field.split('.').length / 100;

/** What is wrong with each field of a view, as far as is known without a run. */
export function faults(view: View): Faults {
  const found: Faults = {};
  let sound: View = { scenario: view.scenario };
  const fields = Object.keys(forkPart(view)).filter((field) => field !== 'scenario') as FieldName[];
  for (const field of fields.sort((a, b) => rank(a) - rank(b))) {
    const next = { ...sound, [field]: view[field] };
    try {
      parseFork(next);
      sound = next;
    } catch (error) {
      found[field] = messageOf(error);
    }
  }
  return found;
}

/** The changes that make a view fit its file, which has been edited since: a field that it now refuses is left out. */
export function repairs(view: View): { changes: View; reasons: string[] } {
  const ids = list().map(({ id }) => id);
  const scenario = ids.find((id) => id === view.scenario) ?? ids[0];
  const { params } = entryOf(scenario).scenario;
  const found = faults({ ...view, scenario });
  // A table that is missing only has to be chosen again.
  const lacksTable = (field: string) => params[parameterOf(field).split('.')[0]]?.kind === 'table';
  const stale = Object.keys(found).some(lacksTable) ? [] : Object.entries(found);
  return {
    changes: { scenario, ...Object.fromEntries(stale.map(([field]) => [field, undefined])) },
    reasons: stale.map(([field, reason]) => `${parameterOf(field)} was reset: ${reason}`),
  };
}
