import { CHORD_SEEDS, findWorstChords, type Suspect, sagsOf } from '../../analysis/witnesses/chords.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Params } from '../../scenario/param.ts';
import { type CaseValues, type Claim, claim, type Given, inCase, type NothingGiven, type PerCase } from '../claim.ts';
import { atLeast, labelled } from '../expectation.ts';
import { type AboutRisk, probing, SEARCHING, scoutingRandom, scoutingSeeds } from './scouting.ts';

interface IsConvex<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** The largest rise above a chord that does not count. Default: a share of the noise in one seed's measurement. */
  within?: PerCase<number, CaseValues<P, G>>;
}

/** A linear risk is convex, but its sag is 0, which no noisy sample can confirm without some tolerance. */
const SHARE_OF_NOISE = 0.25;

/** On every chord of the allowed set, the performative risk midway is at most the mean of that at the ends. */
export function isConvex<P extends Params, G extends Given = NothingGiven>(form: IsConvex<P, G>): Claim<P> {
  const { wait, samples, within, ...statement } = form;
  const allowance = ({ noise }: Suspect) => (within === undefined ? SHARE_OF_NOISE * noise : 0);
  return claim<P, G>({
    ...SEARCHING,
    ...statement,
    experiment: probing<CaseValues<P, G>, Suspect[]>({
      wait,
      samples,
      async scout(probe) {
        probe.requireVectors('isConvex');
        await probe.settle([probe.start]);
        const suspects = await findWorstChords(probe, scoutingSeeds(CHORD_SEEDS), scoutingRandom());
        if (suspects.length > 0) return suspects;
        throw new InputError(
          'The risk cannot be measured along any chord: no samples come, or the loss is not finite.',
        );
      },
      measure: (probe, suspects) =>
        Promise.all(
          suspects.map(async (one) => (await sagsOf(probe, one.chord, [probe.seeds[0]]))[0] + allowance(one)),
        ),
    }),
    expect: (params) => labelled('the sag of the risk below its chord', atLeast(0, { within: inCase(within, params) })),
  });
}
