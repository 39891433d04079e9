import { enablePatches, Immer, type Patch } from 'immer';
import type { Activity, Actors } from '../activity.ts';
import { copy, isPlainObject } from '../copy.ts';

export interface BiographyEntry {
  time: number;
  /** What the agent was doing, such as `reacting to polls`. */
  event: string;
  /** The event's value, if it had one. */
  value?: unknown;
  /** immer patches. Applied in order to an empty object, a biography's changes rebuild the agent. */
  changes: Patch[];
}

enablePatches();
const immer = new Immer({ autoFreeze: false });

/** Biographies of followed agents. They are written from snapshots, so the agents run exactly as if unobserved. */
export class Biographer {
  private readonly snapshots = new Map<number, object>();

  constructor(
    private readonly clock: { readonly now: number },
    private readonly roster: Actors,
    private readonly biographies: ReadonlyMap<number, BiographyEntry[]>,
  ) {
    for (const id of biographies.keys()) this.note(id, { label: 'being created' });
  }

  /** Writes down what an agent did, if it is followed. Unless `always`, only if it changed the agent. */
  note(id: number, { label, event }: Activity, always = false): void {
    const biography = this.biographies.get(id);
    const agent = biography && this.roster.agents[id];
    if (!biography || !agent) return;
    const state = asPlainData(copy({ ...agent })) as object;
    const [, changes] = immer.produceWithPatches(this.snapshots.get(id) ?? {}, (draft) => imitate(draft, state));
    this.snapshots.set(id, state);
    if (!always && changes.length === 0) return;
    const value = event === undefined ? {} : { value: copy(event) };
    biography.push({ time: this.clock.now, event: label, ...value, changes: copy(changes) });
  }
}

/** Makes `draft` equal to `target` with as few assignments as possible, since each becomes a patch. */
function imitate(draft: object, target: object): void {
  if (Array.isArray(draft) && Array.isArray(target) && draft.length > target.length) draft.length = target.length;
  for (const name of Object.keys(draft)) if (!(name in target)) Reflect.deleteProperty(draft, name);
  for (const [name, wanted] of Object.entries(target)) {
    const current: unknown = Reflect.get(draft, name);
    if ((Array.isArray(current) && Array.isArray(wanted)) || (isPlainObject(current) && isPlainObject(wanted))) {
      imitate(current, wanted);
    } else if (!Object.is(current, wanted)) {
      Reflect.set(draft, name, wanted);
    }
  }
}

/** Typed arrays, maps and sets become arrays, which patches can describe. */
function asPlainData(value: unknown): unknown {
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asPlainData(item)]));
  }
  const isList = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  return isList ? Array.from(value as Iterable<unknown>, asPlainData) : value;
}
