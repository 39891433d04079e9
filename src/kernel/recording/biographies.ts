import { enablePatches, Immer, type Patch } from 'immer';
import type { Act, Activity, Actors } from '../activity.ts';
import { copy, isPlainObject, mapValues } from '../copy.ts';

export interface BiographyEntry {
  time: number;
  /** What the agent was doing, such as `reacting to polls`. */
  event: string;
  /** The event's value, if it had one. */
  value?: unknown;
  /** If the agent is coming back to an event after a wait, the time at which it got it. */
  since?: number;
  /** immer patches. Applied in order to an empty object, a biography's changes rebuild the agent. */
  changes: Patch[];
  /** What it sent, read and replied meanwhile, in order, if anything. */
  acts?: Act[];
}

enablePatches();
const immer = new Immer({ autoFreeze: false });

/** Biographies of followed agents. They are written from snapshots, so the agents run exactly as if unobserved. */
export class Biographer {
  private readonly snapshots = new Map<number, object>();
  /** By id, acts that await the end of their activity. One activity may interrupt another. */
  private readonly acts = new Map<number, { activity: Activity; act: Act }[]>();
  /** By an event's activity and by id, the time of its first entry. */
  private readonly firstEntries = new WeakMap<Activity, Map<number, number>>();

  constructor(
    private readonly clock: { readonly now: number },
    private readonly roster: Actors,
    private readonly biographies: ReadonlyMap<number, BiographyEntry[]>,
  ) {
    for (const id of biographies.keys()) this.note(id, { label: 'being created' });
  }

  noteAct(id: number, activity: Activity, { value, ...act }: Act): void {
    if (!this.biographies.has(id)) return;
    const kept = value === undefined ? act : { ...act, value: copy(value) };
    this.acts.set(id, [...(this.acts.get(id) ?? []), { activity, act: kept }]);
  }

  /** Writes down what an agent did, if it is followed. Unless `always`, only if it is new, acted or was changed. */
  note(id: number, activity: Activity, always = false): void {
    const { label, event } = activity;
    const biography = this.biographies.get(id);
    const agent = biography && this.roster.agents[id];
    if (!biography || !agent) return;
    const state = asPlainData(copy({ ...agent })) as object;
    const [, changes] = immer.produceWithPatches(this.snapshots.get(id) ?? {}, (draft) => imitate(draft, state));
    this.snapshots.set(id, state);
    const acts = this.takeActs(id, activity);
    if (!always && biography.length > 0 && changes.length + acts.length === 0) return;
    const value = event === undefined ? {} : { value: copy(event) };
    biography.push({
      time: this.clock.now,
      event: label,
      ...this.resumption(id, activity),
      ...value,
      changes: copy(changes),
      ...(acts.length > 0 && { acts }),
    });
  }

  private resumption(id: number, activity: Activity): { since?: number } {
    if (!('event' in activity)) return {};
    const times = this.firstEntries.get(activity) ?? new Map<number, number>();
    const since = times.get(id) ?? this.clock.now;
    this.firstEntries.set(activity, times.set(id, since));
    return since < this.clock.now ? { since } : {};
  }

  /** An agent's last acts go with its leaving. */
  private takeActs(id: number, ended: Activity): Act[] {
    const waiting = this.acts.get(id) ?? [];
    const isDue = ({ activity }: (typeof waiting)[number]) => activity === ended || ended.roster === undefined;
    this.acts.set(
      id,
      waiting.filter((one) => !isDue(one)),
    );
    return waiting.filter(isDue).map(({ act }) => act);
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
    return mapValues(value, (item) => asPlainData(item));
  }
  const isList = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  return isList ? Array.from(value as Iterable<unknown>, asPlainData) : value;
}
