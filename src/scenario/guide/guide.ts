// How a scenario describes itself to a reader. A guide is plain data that only displays read, so it is no part of a
// result or a digest.
// Read `names.ts` next, through which every display looks things up. `checks.ts` validates a guide, and
// `predictions.ts` lines up a prediction with its outcome.

import { isPlainObject } from '../../kernel/copy.ts';
import type { Params } from '../param.ts';

/** A series, an agent's or event's field, or a parameter. */
export interface Term {
  /** A few words in lower case. By default, the name in code split into words. */
  readonly label?: string;
  /** What it means, in one sentence. */
  readonly about?: string;
  readonly unit?: string;
  /** What its axis spans at least, so that noise is not magnified into a trend. */
  readonly range?: readonly [low: number, high: number];
  /** For a list: a name for each item, or one noun to number them by, as in "group 1". */
  readonly components?: string | readonly string[];
  /** For a list: the series whose components have the same names, such as `model`. */
  readonly componentsOf?: string;
  /** A name for each value, as in `{ true: 'for A', false: 'for B' }` or `{ 0: 'north', 1: 'south' }`. */
  readonly categories?: Readonly<Record<string, string>>;
  /** For a position in a list, such as a group's number: the series whose components name the values. */
  readonly categoriesOf?: string;
}

/** Fields are listed: an object with the agents' own keys would share their shape in the engine, and slow the run. */
export interface FieldTerm extends Term {
  /** As in code: `lean`, or `taste[0]`. */
  readonly name: string;
}

export interface PopulationGuide extends Pick<Term, 'label' | 'about'> {
  /** What one of them is called. */
  readonly member?: string;
  readonly fields?: readonly FieldTerm[];
}

/** A channel, store or inbox. What it has of a `Term` describes an event that is a bare value or list. */
export interface ChannelGuide extends Term {
  /** What one event is called, as in "a poll". */
  readonly event?: string;
  readonly fields?: readonly FieldTerm[];
}

/** Two series, or components such as `model[0]`. Lists are paired item by item. */
export interface Prediction {
  readonly predicted: string;
  readonly happened: string;
  /** Whether a prediction is of the `next` outcome to be recorded, or of that recorded at the `same` time. */
  readonly timing: 'next' | 'same';
}

export const LAYOUTS = ['scatter', 'histogram', 'network'] as const;

/** Where the explorer opens. Fields are named as in code: `lean`, `taste[0]`, or `memberOf.collective`. */
export interface OpeningView {
  readonly population?: string;
  readonly layout?: (typeof LAYOUTS)[number];
  readonly x?: string;
  readonly y?: string;
  /** Empty for none. */
  readonly colour?: string;
  /** The series to show first, in this order. */
  readonly series?: readonly string[];
  readonly study?: string;
  /** Opens paused at this time. */
  readonly time?: number;
  /** Where the page ends the run, if nothing happens after that. */
  readonly until?: number;
  /** Opens with a second future, which parts from the first at that time. */
  readonly whatIf?: {
    readonly at: number;
    /** The parameters that change, with values as `--set` takes them. */
    readonly set?: Readonly<Record<string, string>>;
    /** A model to deploy and keep. */
    readonly hold?: readonly number[];
  };
}

export interface Suggestion {
  readonly label: string;
  /** What to look for, in one sentence. */
  readonly about?: string;
  /** What differs from the guide's own view. */
  readonly view?: Omit<OpeningView, 'series' | 'until'>;
}

export interface Guide {
  /** Markdown. A built-in scenario's story is its README. */
  readonly story?: string;
  /** What happens with the default parameters, and why, in a sentence or two. */
  readonly lookFor?: string;
  readonly params?: Readonly<Record<string, Term>>;
  readonly series?: Readonly<Record<string, Term>>;
  readonly populations?: Readonly<Record<string, PopulationGuide>>;
  readonly channels?: Readonly<Record<string, ChannelGuide>>;
  readonly predictions?: readonly Prediction[];
  readonly view?: OpeningView;
  /** By their command-line options. */
  readonly suggestions?: Readonly<Record<string, Suggestion>>;
}

/** As a method, so that a function of one scenario's values counts as a function of any values. */
export type GuideSource<Values = Record<string, unknown>> = Guide | { of(values: Values): Guide }['of'];

/** The guide for a run with these parameters, which may be values, text or a result's `params`. */
export function guideOf(
  { guide, params }: { readonly guide: GuideSource; readonly params: Params },
  given: Readonly<Record<string, unknown>> = {},
): Guide {
  if (typeof guide !== 'function') return guide;
  const values = Object.entries(params).map(([name, param]) => {
    const value = given[name] ?? param.default;
    // A result holds only a description of its table or learner, which would not parse.
    return [name, param.toArgument ? value : param.parse(value, name)];
  });
  return guide(Object.fromEntries(values));
}

function overlayFields(base: readonly FieldTerm[], own: readonly FieldTerm[]): unknown[] {
  const [under, over] = [base, own].map((fields) => new Map(fields.map((field) => [field.name, field])));
  return [...new Set([...under.keys(), ...over.keys()])].map((name) => overlay(under.get(name), over.get(name)));
}

function overlay(base: unknown, own: unknown, key?: string): unknown {
  if (key === 'fields' && Array.isArray(base) && Array.isArray(own)) return overlayFields(base, own);
  if (!isPlainObject(base) || !isPlainObject(own)) return own ?? base;
  return Object.fromEntries(Object.keys({ ...base, ...own }).map((key) => [key, overlay(base[key], own[key], key)]));
}

/** For `extend`: the base's names and view, under the extension's. Its account of what happens is left out. */
export const extendGuide = (
  { story: _story, lookFor: _lookFor, suggestions: _suggestions, ...base }: Guide,
  own: Guide,
): Guide => overlay(base, own) as Guide;
