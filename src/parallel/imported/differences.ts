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
    const isSame = typeof b === 'function' && isSameCode(a, b);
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
const NUMBERS_AND_OPERATORS = /(?<![\w$])\.?\d[\w.]*(?:(?<=e)[-+]\d+)?|[-*/%]|[<>]=?/g;
/** esbuild writes a member of an enum as its value, with its name in a comment. Other loaders may leave it a name. */
const INLINED_ENUMS = /-?\d+ \/\* \w+ \*\//g;
const NAMES_AND_MEMBERS = /(?<![\w$]|[^.]\.)([A-Za-z_$][\w$]*)(?=(?:\.([\w$]+))?)/g;

const textOf = (fn: object) => Function.prototype.toString.call(fn);

/** A bundle numbers the names that several files declare, and each loader has its own name for a default export. */
const stemOf = (name: unknown) => String(name).replace(/.*default.*|^_|\d+$/g, '');

/**
 * The numbers and operators of a function, which every loader leaves as they are. The exceptions are zeros, which
 * loaders add as in `(0, module.f)()`, and `+`, which goes when they join strings.
 */
function outline(text: string): string {
  const tokens = text.replace(COMMENTS_AND_STRINGS, ' ').match(NUMBERS_AND_OPERATORS) ?? [];
  const values = tokens.map((token) => (/\d/.test(token) ? Number(token.replace(/_|n$/g, '')) : token));
  return values.filter((value) => value !== 0).join(' ');
}

function isSameCode(held: { name: string }, fresh: { name: string }): boolean {
  const outlines = [textOf(fresh), textOf(fresh).replace(INLINED_ENUMS, '')].map(outline);
  return stemOf(held.name) === stemOf(fresh.name) && outlines.includes(outline(textOf(held)));
}

/** Loaders have stand-ins for a module's namespace: `__vite_ssr_import_0__`, or esbuild's `FILE_exports`. */
const isNamespace = (name: string, value: unknown) =>
  Object.prototype.toString.call(value) === '[object Module]' || /^__|_exports\d*$/.test(name);

interface Variable {
  name: string;
  value: unknown;
}

/** The outer variables that a function mentions, in order. `namespace.member` counts as `member`. */
function variablesUsedBy(fn: object): Variable[] {
  const around = variablesAround(fn);
  const code = textOf(fn).replace(COMMENTS_AND_STRINGS, (text) => (text.startsWith('`') ? text : ' '));
  const used = new Map<string, Variable>();
  for (const [, name, member] of code.matchAll(NAMES_AND_MEMBERS)) {
    if (!Object.hasOwn(around, name)) continue;
    const value = around[name];
    if (!isNamespace(name, value)) used.set(name, { name, value });
    else if (member) used.set(`${name}.${member}`, { name: member, value: Reflect.get(Object(value), member) });
  }
  return [...used.values()];
}

/** Pairs variables by name, and then the rest in order, since an import may be renamed. Unclear pairs are left out. */
function sharedVariables(held: object, fresh: object): Pair[] {
  const sides = [held, fresh].map(variablesUsedBy);
  const isShared = (stem: string) =>
    stem !== '' && sides.every((side) => side.some(({ name }) => stemOf(name) === stem));
  const groupOf = ({ name }: Variable) => (isShared(stemOf(name)) ? stemOf(name) : '');
  return [...new Set(sides[0].map(groupOf))].flatMap((group) => {
    const [ours, theirs] = sides.map((side) => side.filter((variable) => groupOf(variable) === group));
    return ours.length === theirs.length
      ? ours.map(({ name, value }, at): Pair => [value, theirs[at].value, name])
      : [];
  });
}
