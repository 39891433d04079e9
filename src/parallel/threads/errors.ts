// A structured clone keeps neither an error's class nor its fields, so errors cross from a thread as plain data.
import { UnsettledError } from '../../analysis/probe/distribution-probe.ts';
import { InputError, RunError } from '../../kernel/errors.ts';
import { UnsuitableLearner } from '../../learning/learner.ts';
import { ThreadObstacle } from '../executor.ts';
import { isPlainData } from '../references.ts';

/** Subclasses first. A user's own class becomes the nearest of these, and keeps its name and fields. */
const CLASSES = [
  ...[ThreadObstacle, UnsuitableLearner, UnsettledError, InputError, RunError],
  ...[TypeError, RangeError, ReferenceError, SyntaxError, URIError, EvalError, Error],
];

export type PackedError =
  { thrown: unknown } | { classIndex: number; message: string; stack?: string; fields: object; cause?: PackedError };

export function packError(error: unknown): PackedError {
  if (!(error instanceof Error)) return { thrown: isPlainData(error) ? error : String(error) };
  const { name, message, stack, cause } = error;
  const fields = Object.entries({ ...error, name }).filter(([, value]) => isPlainData(value));
  return {
    classIndex: CLASSES.findIndex((errorClass) => error instanceof errorClass),
    message,
    stack,
    fields: Object.fromEntries(fields),
    cause: cause === undefined ? undefined : packError(cause),
  };
}

export function unpackError(packed: PackedError): unknown {
  if ('thrown' in packed) return packed.thrown;
  const { classIndex, message, stack, fields, cause } = packed;
  const error = new Error(message, cause && { cause: unpackError(cause) });
  return Object.assign(Object.setPrototypeOf(error, CLASSES[classIndex].prototype), fields, { stack });
}
