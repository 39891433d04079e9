import { Table } from '../data/table.ts';
import { copy } from '../kernel/copy.ts';
import { InputError, unknownName } from '../kernel/errors.ts';
import { MAX_TIME } from '../kernel/time.ts';
import { addressOf } from './locator.ts';
import { count, type Param, type Params, real } from './param.ts';

/** A parameter's value as results and commands hold it. Tables and users' learners are named by their files. */
export type Stored = number | boolean | string | null | readonly (number | string)[];

export interface Resolved {
  param: Param<unknown, unknown>;
  value: unknown;
}

export const seedParam = count(1, { min: 0 });
export const untilParam = real(0, { min: 0, max: MAX_TIME });

/** Every parameter and setting (`learner.step`) with its value: the one given, checked, or else the default. */
export function resolveParams(params: Params, inputs: Record<string, unknown> = {}): Map<string, Resolved> {
  const resolved = new Map<string, Resolved>();
  const resolveAll = (declared: Params, prefix: string) => {
    for (const [shortName, param] of Object.entries(declared)) {
      const name = prefix + shortName;
      const input = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
      const value = param.parse(input ?? param.default, name);
      resolved.set(name, { param, value });
      resolveAll(param.settings?.(value) ?? {}, `${name}.`);
    }
  };
  resolveAll(params, '');
  const unknown = Object.keys(inputs).find((name) => !resolved.has(name));
  if (unknown !== undefined) throw new InputError(unknownName('parameter', unknown, resolved.keys()));
  return resolved;
}

/** What `setup` receives for a parameter that is not a lever. */
export function argumentOf(resolved: Map<string, Resolved>, name: string): unknown {
  const { param, value } = resolved.get(name) as Resolved;
  if (!param.toArgument) return copy(value);
  const settingNames = Object.keys(param.settings?.(value) ?? {});
  const settings = settingNames.map((setting) => [setting, argumentOf(resolved, `${name}.${setting}`)]);
  return param.toArgument(value, Object.fromEntries(settings), name);
}

export function toStored(value: unknown): Stored {
  if (value instanceof Table) return value.source;
  if (typeof value === 'function') return addressOf(value) ?? '(a function)';
  return Array.isArray(value) ? [...value] : ((value ?? null) as Stored);
}
