// Tells a followed agent's biography in sentences, for the terminal and the explorer: what it saw, how it changed and
// what it sent. `values.ts` words the values.

import { applyPatches, type Patch } from 'immer';
import type { Act } from '../../kernel/activity.ts';
import type { BiographyEntry } from '../../kernel/recording/biographies.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import {
  channelTerm,
  fieldTerm,
  type Labelled,
  populationTerm,
  readable,
  seriesTerm,
} from '../../scenario/guide/names.ts';
import { formatNumber, listOf } from '../text.ts';
import { abridged, fieldTexts, itemsOf, valueText } from './values.ts';

const MOST_FIELDS = 6;
const LONGEST_LIST = 3;
/** More acts of one kind than this are only counted. */
const MOST_ACTS = 2;

type State = Readonly<Record<string, unknown>>;

const bracketed = (text: string) => (text.startsWith('(') ? text : `(${text})`);

/** "a forecast of 0.5" for a plain noun and a number, and else "the last poll (for A)", or only the noun. */
function detailed(noun: string, text: string): string {
  if (text === '') return noun;
  const isPlain = /^an? \w+( \w+)?$/.test(noun) && /^-?\d/.test(text) && !/ (items?|numbers)$/.test(text);
  return `${noun} ${isPlain ? `of ${text}` : bracketed(text)}`;
}

const platformCalled = (name: string) => (name === 'platform' ? 'the platform' : readable(name));

class Narrator {
  constructor(
    private readonly guide: Guide,
    private readonly population: string,
  ) {}

  /** Completes "At time 3 it …". */
  sentence(entry: BiographyEntry, before: State, after: State): string {
    const { event, changes, acts = [] } = entry;
    if (event === 'being created' || event === 'joining') {
      const state = abridged(fieldTexts(after, populationTerm(this.guide, this.population), this.guide));
      return listOf([(event === 'joining' ? 'joined' : 'began') + (state && ` with ${state}`), ...this.acts(acts)]);
    }
    const isReading = ({ verb }: Act) => verb === 'read';
    const clauses = [
      ...this.opening(entry),
      ...this.acts(acts.filter(isReading)),
      ...this.changes(changes, before, after),
      ...this.acts(acts.filter((act) => !isReading(act))),
      ...(event === 'leaving' ? ['left'] : []),
    ];
    if (clauses.length === 0) return event.startsWith('waking') ? 'woke' : 'had its turn';
    // Clauses may have an "and" of their own.
    return clauses.length === 1 ? clauses[0] : `${clauses.slice(0, -1).join(', ')}, and ${clauses.at(-1)}`;
  }

  /** What set the agent off, if that was more than the clock. */
  private opening({ event, value, since }: BiographyEntry): string[] {
    const [, verb, name] = /^(reacting to|answering|waking for|running) (.*)$/.exec(event) ?? [];
    if (verb === undefined || /^(every|at)\(/.test(name)) return [];
    if (since !== undefined) return [`followed up what it saw at ${formatNumber(since, 3)}`];
    if (verb === 'waking for') return [`woke for ${readable(name)}`];
    if (value === undefined && /. rounds$/.test(name)) return ['saw the round end'];
    if (verb === 'running' || name === 'a stream') {
      const text = valueText(value, { label: 'item' }, this.guide);
      return text ? [`saw ${text}`] : [];
    }
    return [`${verb === 'answering' ? 'received' : 'saw'} ${this.event(name, value, 'from')}`];
  }

  /** An event of a channel, by the guide's name for it, or else by the channel's. */
  private event(channel: string, value: unknown, preposition: 'from' | 'to'): string {
    const term = channelTerm(this.guide, channel);
    const text = valueText(value, term, this.guide);
    const place = `${preposition} ${channel === 'platform' ? 'the platform' : term.label}`;
    if (term.event === undefined) return `${text || 'an event'} ${place}`;
    return detailed(term.event, text);
  }

  private acts(acts: readonly Act[]): string[] {
    const akin = ({ verb, name }: Act) => acts.filter((other) => other.verb === verb && other.name === name);
    return acts.flatMap((act, at) => {
      const all = akin(act);
      // A model is the same however often it is read.
      if (all.length <= (act.verb === 'read' ? 1 : MOST_ACTS))
        return [this.act(act, acts.slice(0, at).findLast(({ verb }) => verb === 'sent')?.name)];
      if (act !== all[0]) return [];
      if (act.verb === 'sent') return [`sent ${all.length} events to ${channelTerm(this.guide, act.name).label}`];
      return [act.verb === 'read' ? this.act(act) : `${this.act({ ...act, value: undefined })} ${all.length} times`];
    });
  }

  /** `channel` is where the agent last sent something. */
  private act({ verb, name, value }: Act, channel = ''): string {
    const { guide } = this;
    const text = (term: Labelled) => valueText(value, term, guide);
    const party = name === 'collective' ? 'its collective' : readable(name.replace(/^collective /, ''));
    switch (verb) {
      case 'sent':
        return `sent ${this.event(name, value, 'to')}`;
      case 'read': {
        const term = seriesTerm(guide, name === 'platform' ? 'model' : `${name}.model`);
        const model = text(term);
        return `read ${platformCalled(name)}’s model${model && ` ${bracketed(model)}`}`;
      }
      case 'got':
        return `got ${value === undefined ? 'a reply' : `the reply ${text({ label: 'item' })}`} from the ${populationTerm(guide, name).label}`;
      case 'replied':
        return `replied ${text({ label: 'item' })}`.trim();
      case 'edited':
        return `let ${party} pass it on${value === undefined ? '' : ` as ${text(channelTerm(guide, channel))}`}`;
      case 'withheld':
        return `had it held back by ${party}`;
    }
  }

  private field(name: string): Labelled {
    return fieldTerm(this.guide, populationTerm(this.guide, this.population), name);
  }

  private changes(patches: readonly Patch[], before: State, after: State): string[] {
    const names = [...new Set(patches.map(({ path }) => String(path[0])))];
    const phrases = names.slice(0, MOST_FIELDS).map((name) => this.change(name, before[name], after[name]));
    const rest = names.length - MOST_FIELDS;
    if (rest > 0) phrases.push(rest === 1 ? 'one thing more' : `${rest} things more`);
    return phrases.length > 0 ? [`changed ${listOf(phrases)}`] : [];
  }

  private change(name: string, before: unknown, after: unknown): string {
    const term = this.field(name);
    const [old, now] = [itemsOf(before), itemsOf(after)];
    if (old && now && old.length === now.length && old.length > 1) {
      const moved = [...now.keys()].filter((at) => !Object.is(old[at], now[at]));
      const distance = (at: number) => Math.abs(Number(now[at]) - Number(old[at])) || 0;
      const most = moved.reduce((far, at) => (distance(at) > distance(far) ? at : far), moved[0]);
      // A long list is told by the item that moved most.
      if (moved.length === 1 || (moved.length > 1 && now.length > LONGEST_LIST)) {
        const others = moved.length > 1 ? ` (and ${moved.length - 1} more in that list)` : '';
        return this.change(`${name}[${most}]`, old[most], now[most]) + others;
      }
    }
    const [from, to] = [before, after].map((value) => {
      const text = valueText(value, { ...term, unit: undefined }, this.guide, true) || 'none';
      return term.categories && !/^[(“]/.test(text) ? `“${text}”` : text;
    });
    // Not every label is a noun, and that of a flag seldom is.
    const isNoun = !(typeof after === 'boolean' && !term.categories) && !/^(how|wh\w+) |: /.test(term.label);
    const subject = isNoun ? `its ${term.label}` : `“${term.label}”`;
    if (from === to) return typeof after === 'number' ? `${subject} slightly` : subject;
    return `${subject} from ${from} to ${typeof after === 'number' && term.unit ? valueText(after, term, this.guide) : to}`;
  }
}

/** Each entry's `text` completes "At `time` it …". Only the first entry and the `latest` few are told. */
export function tell(entries: readonly BiographyEntry[], population: string, guide: Guide, latest = Infinity) {
  const narrator = new Narrator(guide, population);
  const firstLatest = Math.max(1, entries.length - latest);
  const told: { time: number; text: string }[] = [];
  let state: State = {};
  for (const entry of [...entries.slice(0, 1), ...entries.slice(firstLatest)]) {
    if (told.length === 1)
      state = applyPatches(
        state,
        entries.slice(1, firstLatest).flatMap(({ changes }) => changes),
      );
    const before = state;
    state = applyPatches(state, entry.changes);
    told.push({ time: entry.time, text: narrator.sentence(entry, before, state) });
  }
  return told;
}
