import { isPlainObject } from '../../kernel/copy.ts';

/**
 * Whether a value reaches another thread unchanged: functions do not, and instances of classes lose their methods.
 * `isOutput` lets the outermost object lose its own, as a `Result` may.
 */
export function isPlainData(value: unknown, isOutput = false): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (ArrayBuffer.isView(value)) return true;
  if (Array.isArray(value)) return value.every((item) => isPlainData(item));
  if (value instanceof Map || value instanceof Set) return isPlainData([...value]);
  return (isOutput || isPlainObject(value)) && isPlainData(Object.values(value));
}
