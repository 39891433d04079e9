import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import { CHORD_SEEDS, type Chord, findWorstChords, type Suspect, sagsOf } from '../../analysis/witnesses/chords.ts';
import { InputError } from '../../kernel/errors.ts';
import { standardDeviation } from '../../math/statistics.ts';
import { scale, type Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { type CaseValues, type Claim, claim, type Given, inCase, type NothingGiven, type PerCase } from '../claim.ts';
import { atLeast, labelled } from '../expectation.ts';
import { type AboutRisk, probing, SEARCHING, samplesAt, scoutingRandom, scoutingSeeds } from './scouting.ts';
import { type GainsOn, SCREEN, screen, trialsOf } from './screening.ts';

interface IsConvex<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** The largest rise above a chord that does not count. Default: a share of the noise in one seed's measurement. */
  within?: PerCase<number, CaseValues<P, G>>;
}

/** A linear risk is convex, but its sag is 0, which no noisy sample can confirm without some tolerance. */
const SHARE_OF_NOISE = 0.25;

/** The suspects, and those of the other chords in which noise may have hidden a rise from the search. */
async function withHiddenBumps(probe: DistributionProbe, suspects: Suspect[], others: Chord[], within?: number) {
  const size = probe.start.length;
  const chordOf = (point: Vector): Chord => [point.slice(0, size), point.slice(size, -size), point.slice(-size)];
  const sagsOn = (seeds: number, point: Vector) => sagsOf(probe, chordOf(point), scoutingSeeds(seeds));
  const [found, visited]: Vector[][] = [suspects.map(({ chord }) => chord.flat()), others.map((chord) => chord.flat())];
  const risesOn: GainsOn = async (seeds) => async (point) => scale(await sagsOn(seeds, point), -1);
  const points = await screen({ found, visited, samples: await samplesAt(probe, probe.start) }, within ?? 0, risesOn);
  const screened = await (await trialsOf(risesOn, SCREEN))(points.filter((point) => !found.includes(point)));
  // The default tolerance is a share of the noise, and a rise of that much seldom passes for a sag on so many seeds.
  const added = screened.filter(({ gain }) => within !== undefined || gain > 0).map(({ point }) => point);
  const suspectOf = async (point: Vector) => ({
    chord: chordOf(point),
    noise: standardDeviation(await sagsOn(CHORD_SEEDS, point)),
  });
  return [...suspects, ...(await Promise.all(added.map(suspectOf)))];
}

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
      async scout(probe, params) {
        probe.requireVectors('isConvex');
        await probe.settle([probe.start]);
        const { suspects, long } = await findWorstChords(probe, scoutingSeeds(CHORD_SEEDS), scoutingRandom());
        if (suspects.length > 0) return withHiddenBumps(probe, suspects, long, inCase(within, params));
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
