import { World } from '../../kernel/world.ts';
import { type Job, runJob } from '../../scenario/runner.ts';
import { type Scenario, scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { type Breakage, distinctBreakages } from './breakage.ts';
import { type Meter, Saboteur } from './saboteur.ts';

export interface Tampering {
  /** Without one, the worlds are only watched. */
  breakage?: Breakage;
  /** The most reactions that the job may take. */
  allowance?: number;
}

/** Null if the allowance ran out. */
type Observed<Output> = { output: Output; reactions: number; possible: Breakage[] } | null;

type TamperedJob<Input extends RunOptions, Output> = Job<Input & { tampering: Tampering }, Observed<Output>>;

/** A pool knows a job by its identity. */
const variants = new WeakMap<object, unknown>();

/**
 * The same job with a saboteur in each world that it sets up. Jobs pass on only some of their options, so the breakage
 * goes into the scenario. That gets a name of its own, so no result or replay command can pass for an ordinary one.
 */
export function tampered<Input extends RunOptions, Output>(job: Job<Input, Output>): TamperedJob<Input, Output> {
  const fresh: TamperedJob<Input, Output> = {
    name: `tampered ${job.name}`,
    perform(original, given) {
      const { tampering, ...input } = given;
      const { breakage, allowance = Infinity } = tampering;
      const meter: Meter = { reactions: 0, allowance };
      const saboteurs: Saboteur[] = [];
      const variant: Scenario = scenario({
        ...original,
        name: breakage ? `broken-${original.name}` : original.name,
        setup(world, args) {
          const saboteur = new Saboteur(world, breakage, meter);
          if (!breakage) saboteurs.push(saboteur);
          World.contentsOf(world).tamperer = saboteur;
          return original.setup(world, args);
        },
      });
      try {
        const made = job.perform(variant, input as RunOptions as Input);
        // A result's methods could not leave a thread from inside another object.
        const output = Object.is(job, runJob) ? { ...made } : made;
        const possible = distinctBreakages(saboteurs.flatMap((saboteur) => saboteur.possible));
        return meter.reactions > allowance ? null : { output, reactions: meter.reactions, possible };
      } catch (error) {
        if (meter.reactions > allowance) return null;
        throw error;
      }
    },
  };
  if (!variants.has(job)) variants.set(job, fresh);
  return variants.get(job) as TamperedJob<Input, Output>;
}
