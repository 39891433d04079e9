// Looks for a chord that the performative risk rises above. Lines are scanned at every scale, around the models that
// matter and around wherever the last scale looked least convex, each time along the direction of least curvature.

import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { combine, leastEigenvector } from '../../math/matrices.ts';
import { type Draws, spaceFilling } from '../../math/search.ts';
import { indexOfLargest, standardDeviation, transpose } from '../../math/statistics.ts';
import {
  addScaled,
  distance,
  evenlySpaced,
  mean,
  norm,
  partWay,
  scale,
  type Vector,
  zeros,
} from '../../math/vectors.ts';
import { totalRisk } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { risksOf } from '../probe/measures.ts';
import { refitAfter } from '../stable/drift.ts';

/** An end, the middle, and the other end. */
export type Chord = readonly [Model, Model, Model];

export interface Suspect {
  chord: Chord;
  /** The standard deviation of its sag over seeds. */
  noise: number;
}

interface Scanned {
  chord: Chord;
  sag: number;
  /** Half of its length, as a share of the region. */
  reach: number;
}

/** Each level is a quarter of the size of the one before. */
const LEVELS = 9;
/** Without bounds, the region reaches so many scales to each side. */
const OPEN_REACH = 16;
const SCATTERED = 8;
/** The least reach of a long chord. On shorter ones, noise that hides a bump from a search hides it from a check too. */
const LONG = 1 / 4;
/** With more parameters, curvature costs too much to take at every anchor and level. */
const MOST_CHEAPLY_CURVED = 4;
const ROUNDING = 1e-12;
/** A chord stays a suspect while its mean sag lies so many standard errors below 0, on so many seeds. */
const STAGES = [
  { seeds: 4, errors: 1 },
  { seeds: 16, errors: 3 },
];

/** How far the middle lies below the mean of the ends, with the benefit of any rounding error. */
const sagOf = ([left, middle, right]: Vector) =>
  (left + right) / 2 - middle + ROUNDING * Math.max(Math.abs(left), Math.abs(middle), Math.abs(right));

/** For each seed. */
export async function sagsOf(probe: DistributionProbe, chord: Chord, seeds: number[]): Promise<number[]> {
  const risks = await Promise.all(chord.map(async (model) => risksOf(await probe.read(model, {}, seeds))));
  return transpose(risks).map(sagOf);
}

/** The middle of the allowed set, and steps from it to its edge that span it. */
function regionOf(probe: DistributionProbe, refit: Model): { middle: Model; spokes: Vector[] } {
  const origin = zeros(probe.start.length);
  const open = OPEN_REACH * Math.max(1, ...[...probe.start, ...refit].map(Math.abs));
  const parts = probe.players.flatMap(({ start, offset, simplex }) =>
    start.map((value, index) => {
      const [axis, share] = [offset + index, 1 / start.length];
      if (simplex) return { centre: share, spoke: index ? origin.with(axis, share).with(offset, -share) : origin };
      const [low, high] = probe.bounds[axis];
      const reach = Number.isFinite(high - low) ? (high - low) / 2 : open;
      return { centre: clamp(value, low + reach, high - reach), spoke: origin.with(axis, reach) };
    }),
  );
  return { middle: parts.map(({ centre }) => centre), spokes: parts.map(({ spoke }) => spoke).filter(norm) };
}

class Survey {
  constructor(
    private readonly probe: DistributionProbe,
    private readonly middle: Model,
    private readonly spokes: Vector[],
    private readonly random: Draws,
  ) {}

  /** The worst chord of each length, on lines that reach this share of the region from `anchor`. */
  async around(anchor: Model, share: number, isThorough: boolean, intervals = 8): Promise<Scanned[]> {
    const { spokes, random } = this;
    // Drawn towards the middle, so that there is room on every side.
    const inward = partWay(anchor, this.middle, share);
    const hasRoom = spokes.every((spoke) => [-share, share].every((by) => this.allows(addScaled(anchor, spoke, by))));
    const centre = hasRoom ? anchor : inward;
    const directions = [spokes.map(() => random.normal())];
    if (spokes.length > 1 && (isThorough || spokes.length <= MOST_CHEAPLY_CURVED))
      directions.push(...(await this.leastCurved(centre, share / 2)));
    if (spokes.length > 1 && isThorough) directions.push(...spokes.map((_, at) => zeros(spokes.length).with(at, 1)));
    const lines = directions.map((weights) => {
      const step = combine(spokes, scale(weights, share / Math.max(...weights.map(Math.abs))));
      return this.along(centre, step, share, intervals);
    });
    return (await Promise.all(lines)).flat();
  }

  private allows(model: Model): boolean {
    return distance(this.probe.allowed(model), model) <= ROUNDING * norm(model);
  }

  private async riskAt(model: Model): Promise<number> {
    const readings = this.allows(model) ? await this.probe.glance(this.probe.allowed(model)) : undefined;
    return readings ? totalRisk(readings) : Number.NaN;
  }

  private async along(centre: Model, step: Vector, share: number, intervals: number): Promise<Scanned[]> {
    const models = evenlySpaced(-1, 1, intervals).map((position) => addScaled(centre, step, position));
    const risks = await Promise.all(models.map((model) => this.riskAt(model)));
    const scanned: Scanned[] = [];
    for (let gap = 1; 2 * gap <= intervals; gap *= 2) {
      for (let at = gap; at + gap <= intervals; at++) {
        const [left, middle, right] = [at - gap, at, at + gap].map((one) => this.probe.allowed(models[one]));
        const sag = sagOf([risks[at - gap], risks[at], risks[at + gap]]);
        if (Number.isFinite(sag))
          scanned.push({ chord: [left, middle, right], sag, reach: (2 * share * gap) / intervals });
      }
    }
    return scanned;
  }

  /** By the Hessian, since the directions of negative curvature may make a cone too narrow to hit by chance. */
  private async leastCurved(centre: Model, share: number): Promise<number[][]> {
    const { spokes } = this;
    const bend = async (step: Vector) =>
      sagOf(await Promise.all([-share, 0, share].map((by) => this.riskAt(addScaled(centre, step, by)))));
    const entry = async (row: Vector, column: Vector) =>
      row === column
        ? bend(row)
        : ((await bend(addScaled(row, column, 1))) - (await bend(row)) - (await bend(column))) / 2;
    const hessian = await Promise.all(spokes.map((row) => Promise.all(spokes.map((column) => entry(row, column)))));
    return hessian.flat().every(Number.isFinite) ? [[...leastEigenvector(hessian)]] : [];
  }
}

const leastBy = (scanned: readonly Scanned[], key: (one: Scanned) => number): Scanned | undefined =>
  scanned[indexOfLargest(scanned.map((one) => -key(one)))];

async function scan(probe: DistributionProbe, random: Draws): Promise<Scanned[]> {
  const refit = probe.allowed(await refitAfter(probe, probe.start));
  const { middle, spokes } = regionOf(probe, refit);
  if (spokes.length === 0) return [{ chord: [middle, middle, middle], sag: 0, reach: 0 }];
  const survey = new Survey(probe, middle, spokes, random);
  let latest = await survey.around(middle, 1, true, 32);
  const scanned = [...latest];
  const scattered = spaceFilling(spokes.length > 1 ? SCATTERED * 2 : SCATTERED, spokes.length, random).map((shares) =>
    probe.allowed(
      addScaled(
        middle,
        combine(
          spokes,
          shares.map((share) => 2 * share - 1),
        ),
        1,
      ),
    ),
  );
  for (let level = 1; level < LEVELS; level++) {
    const flattest = leastBy(latest, ({ sag, reach }) => sag / reach ** 2)?.chord[1] ?? middle;
    const anchors = [flattest, probe.start, refit, ...(level === 1 ? scattered : [])];
    const distinct = [...new Map(anchors.map((anchor) => [String(anchor), anchor])).values()];
    const lines = distinct.map((anchor, at) => survey.around(anchor, 4 ** -level, at === 0 && level % 3 === 1));
    latest = (await Promise.all(lines)).flat();
    scanned.push(...latest);
  }
  return scanned;
}

/**
 * The suspects are a long chord, which shows a slight but general concavity, and any others that look concave beyond
 * their noise. `long` has all the chords scanned that span much of the region.
 */
export async function findWorstChords(probe: DistributionProbe, seeds: number[], random: Draws) {
  const scanned = await scan(probe, random);
  const worst = [...new Set(scanned.map(({ reach }) => reach))]
    .sort((a, b) => b - a)
    .flatMap(
      (reach) =>
        leastBy(
          scanned.filter((one) => one.reach === reach),
          ({ sag }) => sag,
        ) ?? [],
    );
  const tried = async ({ chord }: Pick<Suspect, 'chord'>, count: number) => {
    const sags = await sagsOf(probe, chord, seeds.slice(0, count));
    const noise = standardDeviation(sags);
    return { chord, noise, sag: mean(sags), errors: (-mean(sags) * Math.sqrt(count)) / noise };
  };
  let suspects = worst
    .slice(1)
    .filter(({ sag }) => sag < 0)
    .map(({ chord, sag }) => ({ chord, sag, noise: 0 }));
  for (const stage of STAGES) {
    const results = await Promise.all(suspects.map((suspect) => tried(suspect, stage.seeds)));
    suspects = results.filter(({ errors }) => errors > stage.errors);
  }
  const deepest = suspects.toSorted((a, b) => a.sag - b.sag).slice(0, 1);
  const clearest = suspects.toSorted((a, b) => b.noise / b.sag - a.noise / a.sag).slice(0, 1);
  const longest = await Promise.all(worst.slice(0, 1).map((one) => tried(one, seeds.length)));
  const long = scanned.filter(({ reach }) => reach >= LONG).map(({ chord }) => chord);
  return { suspects: [...longest, ...new Set([...deepest, ...clearest])] as Suspect[], long };
}

/** As many as `findWorstChords` can use. */
export const CHORD_SEEDS = Math.max(...STAGES.map(({ seeds }) => seeds));
