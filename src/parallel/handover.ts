import { Table } from '../data/table.ts';
import { locatorOf } from '../scenario/locator.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { type Outcome, ThreadObstacle } from './executor.ts';
import type { ImportedCode } from './imported/imported-code.ts';
import {
  type CodeReference,
  type PackedParams,
  referToLoaded,
  referToTable,
  type ScenarioReference,
} from './references.ts';

/** A run's scenario and parameters, ready to be sent. */
export interface Parcel {
  readonly scenario: ScenarioReference;
  readonly params: PackedParams;
  /** Those of its scenario and learners that the program imported itself. */
  readonly imported: readonly ImportedCode[];
}

/** How a piece of work ended: `text` is equal whenever the results are. */
export interface Ending {
  readonly isFailure: boolean;
  readonly text: string;
}

/** Turns scenarios and learners into references for one sweep or pool. Its methods throw a `ThreadObstacle`. */
export class Handover {
  private readonly found = new WeakMap<object, Promise<ImportedCode>>();
  private readonly confirmations = new Map<string, Promise<void>>();
  private finder?: Promise<(held: object) => Promise<ImportedCode>>;

  async pack(scenario: Scenario, given: Record<string, unknown> = {}): Promise<Parcel> {
    const imported: ImportedCode[] = [];
    const referTo = async (code: object): Promise<CodeReference> => {
      const loaded = referToLoaded(code);
      if (loaded) return loaded;
      const found = await this.find(code);
      imported.push(found);
      return found.reference;
    };
    const reference = locatorOf(scenario)?.kind === 'built-in' ? { builtIn: scenario.name } : await referTo(scenario);
    const params: PackedParams = { values: {}, files: {} };
    for (const [name, value] of Object.entries(given)) {
      if (value instanceof Table) params.files[name] = referToTable(value);
      else if (typeof value !== 'function') params.values[name] = value;
      else if (value !== scenario.params[name]?.default) {
        params.files[name] = { kind: 'learner', ...(await referTo(value)) };
      }
    }
    const parcel = { scenario: reference, params, imported };
    await this.confirmations.get(keyOf(parcel));
    return parcel;
  }

  /**
   * Imported code may use what a thread lacks, such as a global that the program set. So the first success of each
   * `kind` of work is repeated here, and so is a failure that comes before any success.
   */
  confirm(parcel: Parcel, kind: string, there: Ending, repeat: () => Promise<Ending>): Promise<void> | undefined {
    if (parcel.imported.length === 0) return undefined;
    const key = keyOf(parcel);
    const [success, failure] = ['success', 'failure'].map((ending) => `${key} ${kind} ${ending}`);
    const known = this.confirmations.get(success) ?? (there.isFailure ? this.confirmations.get(failure) : undefined);
    if (known) return Promise.all([known, this.confirmations.get(key)]).then(() => {});
    const confirmation = Promise.resolve(this.confirmations.get(key)).then(async () => {
      const here = await repeat();
      for (const code of parcel.imported) code.allowChangesSoFar();
      if (here.text === there.text) return;
      const fault = there.isFailure ? `failed on a thread, but not so here (${there.text})` : 'differed on a thread';
      throw new ThreadObstacle(
        `A run ${fault}. It uses something that the program set up, such as a global. Pass that as a parameter.`,
      );
    });
    this.confirmations.set(there.isFailure ? failure : success, confirmation).set(key, confirmation);
    return confirmation;
  }

  private find(code: object): Promise<ImportedCode> {
    this.finder ??= import('./imported/imported-code.ts').then(({ importedCodeFinder }) => importedCodeFinder());
    const found = this.found.get(code) ?? this.finder.then((find) => find(code));
    this.found.set(code, found);
    return found;
  }
}

/** `Handover.confirm`, for a run of a sweep. */
export function confirmRun(handover: Handover, parcel: Parcel, there: Outcome, repeat: () => Promise<Outcome>) {
  const endingOf = (outcome: Outcome): Ending =>
    outcome.status === 'ok' ? { isFailure: false, text: outcome.digest } : { isFailure: true, text: outcome.error };
  return handover.confirm(parcel, 'run', endingOf(there), () => repeat().then(endingOf));
}

const keyOf = ({ scenario, imported }: Parcel) =>
  JSON.stringify([scenario, imported.map(({ reference }) => reference)]);
