import { type Bounds, clamp } from '../../../math/bounds.ts';
import { boxAround } from '../../../math/constraints.ts';
import { spreadOf, thinned } from '../../../math/statistics.ts';
import { distance } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { condensed, empiricalRisk, lossesOf } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { Confirmation } from '../confirmation.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';

/** Points along each axis by default, for models of one, two and three parameters. */
const GRID_POINTS = [101, 21, 9];
const MOST_MODELS = 20_000;
const PILOT_SAMPLES = 500;
/** So many samples pick so many models, among which the most variable loss is sought. */
const SHORTLIST = 24;
const CONFIRMING_SAMPLES = 100;
/** A long trial is summed up in pieces, so that its samples are not all kept. */
const PIECE = 10_000;

const settings = {
  lipschitz: real(0, { min: 0, about: 'The most that risk changes per unit of distance. 0: estimate it' }),
  lossRange: real(0, { min: 0, about: 'The largest loss less the smallest. 0: go by the spread of losses seen' }),
  points: count(0, { about: 'Grid points along each axis. 0: 101, 21 or 9, for 1, 2 or 3 parameters' }),
  radius: real(0, { min: 0, about: 'Search only this far from the start. 0: within the bounds' }),
  phases: count(12, { max: 40, about: 'How often the tolerance is halved' }),
  failure: real(0.05, { min: 1e-12, max: 1, about: 'The accepted chance of discarding the best model' }),
  settle: settleSetting,
};

type Settings = Record<keyof typeof settings, number>;

/** What the samples of a deployment say of the risk of each candidate, before allowing for distance. */
type Evidence = (candidates: readonly Model[], deployed: Model, riskOf: (model: Model) => number) => number[];

const regionOf = ({ start, bounds }: Problem, radius: number) => boxAround(start, radius || Infinity, bounds);

function objection(problem: Problem, { points, radius }: Settings): string | undefined {
  const { length } = problem.start;
  if (problem.simplex || length > GRID_POINTS.length) {
    return `It searches a grid over a box of at most ${GRID_POINTS.length} parameters, but these models are ${length} ${problem.simplex ? 'weights on a simplex' : 'numbers'}. Choose "derivative-free" or "performative-gradient".`;
  }
  if (!regionOf(problem, radius).flat().every(Number.isFinite)) {
    return "It searches a grid, which needs limits. Declare the platform's `bounds`, or set learner.radius.";
  }
  if (points === 1 || points ** length > MOST_MODELS) {
    return `Its grid needs from 2 to ${MOST_MODELS} models, but would have ${points ** length}. Change learner.points.`;
  }
  return objectionToRelease(problem);
}

const gridOver = (region: Bounds, points: number): Model[] =>
  region.reduce<Model[]>(
    (partial, [low, high]) => {
      const axis = Array.from({ length: points }, (_, index) =>
        Math.min(high, low + ((high - low) * index) / (points - 1)),
      );
      return partial.flatMap((model) => [...new Set(axis)].map((value) => [...model, value]));
    },
    [[]],
  );

/**
 * A greedy cover: of the models within `radius` of the first uncovered one, the farthest tends to cover most others.
 */
const nextCentre = (uncovered: readonly Model[], radius: number): Model =>
  uncovered.reduce((centre, model) => {
    const gap = distance(model, uncovered[0]);
    return gap <= radius && gap > distance(centre, uncovered[0]) ? model : centre;
  });

/** Successive elimination on a grid (Jagadeesan, Zrnic and Mendler-Dünner 2022). */
class Elimination {
  private leader: Model;
  /** Estimated constants guarantee nothing, and a coarse grid may hold no model as good as the start. */
  private readonly confirmation: Confirmation | undefined;
  private survivors: readonly Model[];
  private readonly region: Bounds;
  private readonly pilots: Deployment<unknown>[] = [];
  /** For each model of the grid, the steepest chord of its risk between the pilot trials. */
  private chords: Map<Model, number> | undefined = undefined;
  private latest: readonly unknown[] = [];

  constructor(
    private readonly problem: Problem,
    private readonly settings: Settings,
    private readonly evidence: Evidence,
  ) {
    this.leader = problem.start;
    this.confirmation = settings.lipschitz ? undefined : new Confirmation(problem);
    this.region = regionOf(problem, settings.radius);
    this.survivors = gridOver(this.region, settings.points || GRID_POINTS[problem.start.length - 1]);
  }

  get best(): Model {
    return this.confirmation?.nearest(this.leader) ?? this.leader;
  }

  get survivorCount(): number {
    return this.survivors.length;
  }

  *plan(): Plan {
    const { lipschitz, lossRange, phases, failure } = this.settings;
    if (!lipschitz || !lossRange) yield* this.pilot();
    const pilotRisks = this.pilots.map(({ model, samples }) => empiricalRisk(this.problem.loss, samples).value(model));
    const range = lossRange || Math.max(Math.max(...pilotRisks) - Math.min(...pilotRisks), this.lossSpread()) || 1;
    const confidence = Math.log((2 * this.survivors.length ** 2 * phases) / failure);
    for (let phase = 1; phase <= phases && this.survivors.length > 1; phase++) {
      const tolerance = range / 2 ** phase;
      const spread = lossRange / 2 || this.lossSpread();
      const samples = Math.max(1, Math.ceil(2 * confidence * (spread / tolerance) ** 2));
      yield* this.phase(tolerance, lipschitz || this.pilotSlope(), samples);
      if (this.survivors.length === 1) [this.leader] = this.survivors;
      if (this.confirmation) yield* this.confirmation.test(this.leader, clamp(samples, CONFIRMING_SAMPLES, PIECE));
    }
    return this.best;
  }

  private *phase(tolerance: number, slope: number, samples: number): Plan<void> {
    const radius = tolerance / slope;
    const lower = new Map<Model, number>();
    let uncovered = this.survivors;
    const before = this.leader;
    let leader = { model: before, upper: Infinity };
    while (uncovered.length > 0) {
      const centre = nextCentre(uncovered, radius);
      const risks = yield* this.measure(centre, samples);
      this.survivors.forEach((model, index) => {
        const margin = slope * distance(model, centre);
        lower.set(model, Math.max(lower.get(model) ?? -Infinity, risks[index] - margin));
        if (risks[index] + margin < leader.upper) leader = { model, upper: risks[index] + margin };
      });
      // The model with the least upper bound survives even if too small a Lipschitz constant makes its bounds cross.
      const survives = (model: Model) =>
        model === leader.model || (lower.get(model) ?? 0) <= leader.upper + 2 * tolerance;
      this.survivors = this.survivors.filter(survives);
      uncovered = uncovered.filter((model) => survives(model) && distance(model, centre) > radius);
      // Keep the previous phase's best model until this phase has covered or eliminated it.
      if (!uncovered.includes(before)) this.leader = leader.model;
    }
  }

  private *measure(centre: Model, wanted: number): Plan<number[]> {
    let totals = this.survivors.map(() => 0);
    let gathered = 0;
    while (gathered < wanted) {
      const samples = yield { model: centre, samples: Math.min(PIECE, wanted - gathered) };
      const risks = this.risksFrom({ model: centre, samples });
      totals = totals.map((total, index) => total + risks[index] * samples.length);
      gathered += samples.length;
      if (samples.length >= Math.min(PILOT_SAMPLES, this.latest.length)) this.latest = samples;
    }
    return totals.map((total) => total / gathered);
  }

  /** Tries the middle of the region and of each of its faces. */
  private *pilot(): Plan<void> {
    const middle = this.region.map(([low, high]) => (low + high) / 2);
    const faces = this.region.flatMap((ends, index) => ends.map((end) => middle.with(index, end)));
    for (const model of [middle, ...faces])
      this.pilots.push({ model, samples: yield { model, samples: PILOT_SAMPLES } });
    this.latest = this.pilots[0].samples;
  }

  /**
   * Estimates the Lipschitz constant as twice the steepest chord from the middle to a face: enough for any parabola.
   */
  private pilotSlope(): number {
    this.chords ??= this.pilotChords();
    return 2 * Math.max(...this.survivors.map((model) => this.chords?.get(model) ?? 0));
  }

  private pilotChords(): Map<Model, number> {
    const [middle, ...faces] = this.pilots;
    const atMiddle = this.risksFrom(middle);
    const byFace = faces.map((face) => {
      const run = distance(face.model, middle.model) || Infinity;
      return this.risksFrom(face).map((risk, index) => Math.abs(risk - atMiddle[index]) / run);
    });
    return new Map(this.survivors.map((model, index) => [model, Math.max(...byFace.map((chords) => chords[index]))]));
  }

  /** The largest standard deviation of a survivor's loss. A few samples show which survivors to measure. */
  private lossSpread(): number {
    const ranked = (models: readonly Model[], count: number) => {
      const samples = thinned(this.latest, count);
      return models
        .map((model) => ({ model, spread: spreadOf(lossesOf(this.problem.loss, model, samples)) }))
        .sort((a, b) => b.spread - a.spread);
    };
    const shortlist = ranked(this.survivors, SHORTLIST).slice(0, SHORTLIST);
    return ranked(
      shortlist.map(({ model }) => model),
      PILOT_SAMPLES,
    )[0].spread;
  }

  private risksFrom({ model, samples }: Deployment<unknown>): number[] {
    const { loss } = this.problem;
    return this.evidence(this.survivors, model, empiricalRisk(loss, condensed(loss, samples)).value);
  }
}

const eliminatingLearner = (about: string, evidence: Evidence) =>
  builtInLearner({
    about,
    settings,
    objection,
    start(problem, _random, chosen) {
      const search = new Elimination(problem, chosen, evidence);
      return {
        ...carryOut(search.plan(), chosen.settle, () => search.best),
        findings: () => ({ survivors: search.survivorCount }),
      };
    },
  });

/** Its `lipschitz` is the loss's Lipschitz constant in the data, times the sensitivity. */
export const confidenceBounds = eliminatingLearner(
  "Discards models from a grid, scoring every one of them on each deployment's data",
  (candidates, _deployed, riskOf) => candidates.map((model) => riskOf(model)),
);

/** Its `lipschitz` is that of the performative risk (Kleinberg, Slivkins and Upfal 2008). */
export const lipschitzBandit = eliminatingLearner(
  'Discards models from a grid, knowing only the risk of each model that it deploys',
  (candidates, deployed, riskOf) => new Array<number>(candidates.length).fill(riskOf(deployed)),
);
