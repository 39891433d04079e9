import { isDeepStrictEqual, types } from 'node:util';
import { Table } from '../../data/table.ts';
import { variablesAround } from './inspector.ts';

/**
 * Compares what a program holds with a fresh load of the same file: their data, their functions, and the variables that
 * those functions use, to any depth. Returns the names of the variables that differ, with `name` for the value itself.
 * Both loads share the same packages, so the walk ends where the user's code does.
 */
export function differences(held: unknown, fresh: unknown, name: string): Set<string> {
  const differing = new Set<string>();
  const compared = new Map<unknown, Set<unknown>>();
  const pending: Pair[] = [[held, fresh, name]];
  for (const [a, b, variable] of pending) {
    if (Object.is(a, b) || compared.get(a)?.has(b)) continue;
    if (Object(a) === a) compared.set(a, (compared.get(a) ?? new Set()).add(b));
    const parts = partsOf(a, b);
    if (!parts) differing.add(variable);
    for (const [x, y] of parts ?? []) if (!Object.is(x, y)) pending.push([x, y, variable]);
    if (parts && typeof a === 'function' && typeof b === 'function') pending.push(...sharedVariables(a, b));
  }
  return differing;
}

type Pair = [held: unknown, fresh: unknown, variable: string];
type Parts = [held: unknown, fresh: unknown][];

const zip = (a: unknown[], b: unknown[]): Parts | undefined =>
  a.length === b.length ? Array.from(a, (item, index) => [item, b[index]]) : undefined;

/** What must be compared next, or undefined if the two already differ. */
function partsOf(a: unknown, b: unknown): Parts | undefined {
  const leaf = (isSame: boolean) => (isSame ? [] : undefined);
  if (typeof a === 'symbol') return leaf(typeof b === 'symbol' && a.description === b.description);
  if (typeof a === 'function') {
    const isSame = typeof b === 'function' && outline(a) === outline(b);
    return isSame ? zip([{ ...a }, a.prototype], [{ ...b }, b.prototype]) : undefined;
  }
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return undefined;
  // A table fills caches as it is read.
  if (a instanceof Table) return leaf(b instanceof Table && a.digest === b.digest);
  if (ArrayBuffer.isView(a) || types.isAnyArrayBuffer(a) || types.isDate(a) || types.isRegExp(a)) {
    return leaf(isDeepStrictEqual(a, b));
  }
  if (Array.isArray(a)) return Array.isArray(b) ? zip(a, b) : undefined;
  return zip(contentsOf(a), contentsOf(b));
}

/** Getters are compared as functions, not called. */
function contentsOf(value: object): unknown[] {
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value));
  return [
    Object.getPrototypeOf(value),
    ...fields.flatMap(([key, field]) => [key, field.get ?? field.value]),
    ...(types.isMap(value) || types.isSet(value) ? value : []),
  ];
}

const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[\s\S]*?\*\/|(['"`])(?:\\[\s\S]|(?!\1)[^\\])*\1/g;
const codeOf = (fn: object) => Function.prototype.toString.call(fn).replace(COMMENTS_AND_STRINGS, ' ');

/**
 * What every loader leaves of a function: its name, its numbers and its operators. Loaders reformat the text, number
 * names that clash, name default exports, add zeros as in `(0, module.f)()`, and join strings that `+` adds.
 */
function outline(fn: { name: string }): string {
  const name = String(fn.name).replace(/.*default.*|^_|\d+$/g, '');
  const tokens = codeOf(fn).match(/(?<![\w$])\.?\d[\w.]*(?:(?<=e)[-+]\d+)?|[-*/%]|[<>]=?/g) ?? [];
  const values = tokens.map((token) => (/\d/.test(token) ? Number(token.replace(/_|n$/g, '')) : token));
  return [name, ...values.filter((value) => value !== 0)].join(' ');
}

const isModule = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Module]';

/** The outer variables that a function's text mentions. `module.member` counts as `member`, as it does in a bundle. */
function variablesUsedBy(fn: object): Map<string, unknown> {
  const around = variablesAround(fn);
  const mentions = String(fn).matchAll(/(?<![\w$]|[^.]\.)([A-Za-z_$][\w$]*)(?=(?:\.([\w$]+))?)/g);
  const used = new Map<string, unknown>();
  for (const [, name, member] of mentions) {
    if (!Object.hasOwn(around, name)) continue;
    const value = around[name];
    if (!isModule(value)) used.set(name, value);
    else if (member) used.set(member, value[member]);
  }
  return used;
}

function sharedVariables(held: object, fresh: object): Pair[] {
  const [ours, theirs] = [held, fresh].map(variablesUsedBy);
  // A bundle numbers the names that several files declare.
  const renamed = [...theirs.keys()].filter((name) => !ours.has(name));
  return [...ours].flatMap(([name, value]): Pair[] => {
    const match = renamed.find((other) => other.startsWith(name) && /^\d+$/.test(other.slice(name.length))) ?? name;
    return theirs.has(match) ? [[value, theirs.get(match), name]] : [];
  });
}
