import { isPlainObject } from '../../kernel/copy.ts';
import { Estimator } from '../../learning/estimator.ts';
import { LearnerProgram } from './learner-program.ts';

/** All that any thread needs to query an estimator. JSON cannot make its bytes, so no saved file can pass for one. */
export interface Fitted {
  readonly file: string;
  readonly digest: string;
  /** The name of its class. */
  readonly kind: string;
  readonly run: string;
  readonly round: number;
  readonly seed: number;
  /** As its own language serialized it. Kept on this side, it is freed with the last reference to it. */
  readonly state: Uint8Array;
}

/** An estimator that answers from a learner's process. */
export class RemoteEstimator extends Estimator {
  constructor(readonly fitted: Fitted) {
    super();
  }

  call<Prediction>(method: string, rows: readonly unknown[]): Prediction[] {
    if (!Array.isArray(rows)) throw new TypeError(`An estimator takes a list of rows, as in ${method}([features]).`);
    if (rows.length === 0) return [];
    const { file, digest, run, round, seed, state } = this.fitted;
    const program = LearnerProgram.of(file, digest);
    const ask = (withState: boolean) =>
      program.ask('predicting', ({ list, attach }) => {
        const request = { do: 'predict', run, round, seed, method, rows: list(rows) };
        return withState ? { ...request, estimator: attach(state) } : request;
      });
    const first = ask(false);
    const { predictions } = first.missing ? ask(true) : first;
    if (predictions?.length === rows.length) return predictions as Prediction[];
    throw new TypeError(
      `${method} of ${program.name} gave ${predictions?.length ?? 'no'} predictions for ${rows.length} rows. Give one for each.`,
    );
  }

  toJSON(): object {
    return { estimator: this.fitted.kind };
  }
}

/** Replaces parts of lists and plain objects. Whatever holds no such part is returned as it is. */
function replacing(replace: (part: object) => object | undefined) {
  return function within<Value>(value: Value): Value {
    if (typeof value !== 'object' || value === null) return value;
    const replacement = replace(value);
    if (replacement || !(Array.isArray(value) || isPlainObject(value))) return (replacement ?? value) as Value;
    const parts = Object.values(value);
    const replaced = parts.map(within);
    if (replaced.every((part, index) => Object.is(part, parts[index]))) return value;
    if (Array.isArray(value)) return replaced as Value;
    return Object.fromEntries(Object.keys(value).map((name, index) => [name, replaced[index]])) as Value;
  };
}

/** A value with its estimators as plain data, for another thread. */
export const packEstimators = replacing((part) =>
  part instanceof RemoteEstimator ? { $fitted: part.fitted } : undefined,
);

export const unpackEstimators = replacing((part) => {
  const { $fitted } = part as { $fitted?: Fitted };
  return $fitted?.state instanceof Uint8Array ? new RemoteEstimator($fitted) : undefined;
});
