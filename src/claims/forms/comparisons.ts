import { InputError } from '../../kernel/errors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import {
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
  type Statement,
} from '../claim.ts';
import { atLeast, atMost, labelled } from '../expectation.ts';

/** How another run differs from the case's own. The two share a seed. */
type Change<P extends Params> = Pick<RunOptions<NoInfer<P>>, 'params' | 'until' | 'interventions'>;

interface Always<P extends Params, G extends Given> extends Omit<Statement<P, G>, 'range' | 'exact'> {
  holds(result: Result, params: CaseValues<P, G>): boolean;
}

/** Something is true of every run. */
export function always<P extends Params, G extends Given = NothingGiven>(form: Always<P, G>): Claim<P> {
  const { holds, ...statement } = form;
  return claim<P, G>({
    ...statement,
    exact: true,
    measure(result, params) {
      const answer = holds(result, params);
      if (typeof answer === 'boolean') return Number(answer);
      throw new InputError(`\`holds\` must return true or false, but returned ${answer}.`);
    },
    expect: labelled('the property (1 if true)', atLeast(1)),
  });
}

interface Beats<P extends Params, G extends Given> extends Statement<P, G> {
  against: PerCase<Change<P>, CaseValues<P, G>>;
  /** Higher is better. */
  score(result: Result, params: CaseValues<P, G>): number;
  /** The least lead that counts. It must be positive, since no sample can tell a tie from a tiny lead. */
  by: PerCase<number, CaseValues<P, G>>;
}

/** The case's setting scores more than another, on paired seeds. A `range` is that of the lead. */
export function beats<P extends Params, G extends Given = NothingGiven>(form: Beats<P, G>): Claim<P> {
  const { against, score, by, ...statement } = form;
  return claim<P, G>({
    ...statement,
    async experiment(params, { run }) {
      const change = inCase(against, params);
      const [own, other] = await Promise.all([run(), run(change)]);
      return score(own, params) - score(other, { ...params, ...change.params });
    },
    expect(params) {
      const lead = inCase(by, params);
      if (lead > 0) return labelled('the lead', atLeast(lead));
      throw new InputError(`\`by\` must be the least lead that counts, above 0, but is ${lead}.`);
    },
  });
}

interface IsNash<P extends Params, G extends Given, Player> extends Statement<P, G> {
  /** What single players might do instead. */
  deviations: PerCase<readonly (Change<P> & { player: Player })[], CaseValues<P, G>>;
  /** Higher is better. */
  payoff(result: Result, player: NoInfer<Player>, params: CaseValues<P, G>): number;
  /** The largest gain that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

/** None of the listed deviations pays the player who makes it, on paired seeds. A `range` is that of the gains. */
export function isNash<P extends Params, G extends Given = NothingGiven, Player = number>(
  form: IsNash<P, G, Player>,
): Claim<P> {
  const { deviations, payoff, within, ...statement } = form;
  return claim<P, G>({
    ...statement,
    async experiment(params, { run }) {
      const staying = await run();
      return Promise.all(
        inCase(deviations, params).map(
          async ({ player, ...change }) =>
            payoff(await run(change), player, { ...params, ...change.params }) - payoff(staying, player, params),
        ),
      );
    },
    expect: (params) =>
      inCase(deviations, params).map((deviation) =>
        labelled(`the gain from ${JSON.stringify(deviation)}`, atMost(inCase(within, params))),
      ),
  });
}
