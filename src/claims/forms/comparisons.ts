import { InputError } from '../../kernel/errors.ts';
import type { Bounds } from '../../math/bounds.ts';
import { addScaled, type Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import {
  type Bench,
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
  type Rival,
  type Statement,
} from '../claim.ts';
import { atLeast, atMost, labelled } from '../expectation.ts';
import { likeliestDeviations, pointsBeside, presentPoint } from './deviations.ts';
import { oncePerCase, scoutsOf } from './scouting.ts';
import { FINALISTS } from './screening.ts';

/** How another run differs from the case's own. The two share a seed. */
type Change<P extends Params> = Pick<RunOptions<NoInfer<P>>, 'params' | 'until' | 'interventions'>;

interface Always<P extends Params, G extends Given> extends Omit<Statement<P, G>, 'range' | 'exact'> {
  holds(result: Result, params: CaseValues<P, G>): boolean;
}

/** What the function in a claim's `field` answered. */
export function truthOf(field: string, answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  throw new InputError(`\`${field}\` must return true or false, but returned ${answer}.`);
}

/** Something is true of every run. */
export function always<P extends Params, G extends Given = NothingGiven>(form: Always<P, G>): Claim<P> {
  const { holds, ...statement } = form;
  return claim<P, G>({
    ...statement,
    exact: true,
    measure: (result, params) => Number(truthOf('holds', holds(result, params))),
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
    async experiment(params, { run, onRival }) {
      const change = inCase(against, params);
      onRival?.(0, change as Rival);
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

type Listed<P extends Params, Player> = Change<P> & { player: Player };

/** Every deviation that `to` makes of numbers within their ranges. */
interface Ranging<P extends Params, Player> {
  player: Player;
  over: Bounds;
  to(...values: number[]): Change<P>;
}

interface IsNash<P extends Params, G extends Given, Player> extends Statement<P, G> {
  /** What single players might do instead. */
  deviations: PerCase<readonly (Listed<P, Player> | Ranging<P, Player>)[], CaseValues<P, G>>;
  /** Higher is better. */
  payoff(result: Result, player: NoInfer<Player>, params: CaseValues<P, G>): number;
  /** The largest gain that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

function checkRanges(over: Bounds): void {
  if (Array.isArray(over) && over.length > 0 && over.every((ends) => ends?.[0] < ends?.[1])) return;
  throw new InputError(`\`over\` must be a list of ranges, as in [[0, 5]], but is ${JSON.stringify(over)}.`);
}

/** No deviation pays the player who makes it, on paired seeds. A `range` is that of the gains. */
export function isNash<P extends Params, G extends Given = NothingGiven, Player = number>(
  form: IsNash<P, G, Player>,
): Claim<P> {
  const { deviations, payoff, within, ...statement } = form;
  type Values = CaseValues<P, G>;
  const payoffOf = async ({ player, ...change }: Listed<P, Player>, params: Values, { run, seed }: Bench<P>) =>
    payoff(await run({ ...change, seed }), player, { ...params, ...change.params });

  async function bestOf({ player, over, to }: Ranging<P, Player>, params: Values, bench: Bench<P>) {
    checkRanges(over);
    async function gainsOn(seeds: number) {
      const scouts = scoutsOf(bench, seeds);
      const payoffsOf = (change: Change<P>) =>
        Promise.all(scouts.map((scout) => payoffOf({ ...change, player }, params, scout)));
      const staying = await payoffsOf({});
      return async (point: Vector) => addScaled(await payoffsOf(to(...point)), staying, -1);
    }
    const centre = presentPoint(over, (point) => to(...point).params, params);
    const { summary } = await scoutsOf(bench, 1)[0].run();
    const hints = [params, summary].flatMap((landmarks) => pointsBeside(landmarks, centre, over));
    const points = await likeliestDeviations({ bounds: over, centre, hints }, inCase(within, params), gainsOn);
    const changes = new Map(points.map((point) => [point, { ...to(...point), player }]));
    return points.flatMap((point) => changes.get(point) ?? []);
  }
  const finalistsOf = oncePerCase(async (params: Values, bench: Bench<P>) =>
    (
      await Promise.all(inCase(deviations, params).map((one) => ('over' in one ? bestOf(one, params, bench) : [one])))
    ).flat(),
  );

  return claim<P, G>({
    ...statement,
    async experiment(params, bench) {
      const [staying, finalists] = await Promise.all([bench.run(), finalistsOf(params, bench)]);
      for (const [at, { player: _, ...change }] of finalists.entries()) bench.onRival?.(at, change as Rival);
      // A finalist may fill several places, and is run once.
      const payoffs = new Map([...new Set(finalists)].map((one) => [one, payoffOf(one, params, bench)]));
      return Promise.all(
        finalists.map(async (one) => Number(await payoffs.get(one)) - payoff(staying, one.player, params)),
      );
    },
    expect: (params) =>
      inCase(deviations, params).flatMap((deviation) => {
        const gain = labelled(`the gain from ${JSON.stringify(deviation)}`, atMost(inCase(within, params)));
        return Array.from({ length: 'over' in deviation ? FINALISTS : 1 }, () => gain);
      }),
  });
}
