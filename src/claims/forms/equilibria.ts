import { HeldWorld } from '../../analysis/held-world.ts';
import { Lab, type LabOptions } from '../../analysis/lab.ts';
import { risksOf, stabilityOf } from '../../analysis/measures.ts';
import { clamp, type Model } from '../../learning/model.ts';
import { mean } from '../../learning/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { toResult } from '../../scenario/result.ts';
import { runJob } from '../../scenario/runner.ts';
import {
  type Bench,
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

/** `wait` and `samples` are as for any analysis. */
interface AboutRisk<P extends Params, G extends Given> extends Statement<P, G>, Pick<LabOptions, 'wait' | 'samples'> {}

interface AboutModel<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** With several platforms, their models end to end. Default: those that the run ends on. */
  model?: PerCase<Model, CaseValues<P, G>>;
  /** The largest gain in risk that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

/** The fewest that an analysis takes. It is the check that adds seeds. */
const REPLICATES = 2;
const SAMPLES = 10_000;
const SCOUTING_SEED = 0;

/** Picks the model to measure at. */
type Choice = (lab: Lab, seed: number) => Model | Promise<Model>;

const openLab = ({ scenario, inputs, runner }: Bench, { wait, samples = SAMPLES }: LabOptions) =>
  Lab.open(scenario, { ...inputs, wait, samples, runner, replicates: REPLICATES });

const windows = new WeakMap<object, Promise<Lab['window']>>();

/**
 * Finding out how long agents take to settle costs far more than a measurement, so the seeds of a case share the
 * answer. It comes from a seed of its own, so that it does not depend on which of them asks first.
 */
async function settledLab(bench: Bench, params: object, listening: LabOptions, choose: Choice): Promise<[Lab, Model]> {
  const findWindow = async () => {
    const inputs = { ...bench.inputs, seed: SCOUTING_SEED };
    const scout = await openLab({ ...bench, inputs }, listening);
    await scout.settle([await choose(scout, SCOUTING_SEED)]);
    return scout.window;
  };
  const window = windows.get(params) ?? findWindow();
  windows.set(params, window);
  const [lab, found] = await Promise.all([openLab(bench, listening), window]);
  lab.window = found;
  return [lab, await choose(lab, bench.seed)];
}

async function finalModel({ runner, scenario, inputs }: Bench, { players }: Lab, seed: number): Promise<Model> {
  const result = toResult(await runner(runJob, scenario, { ...inputs, seed }));
  const learnt = players.flatMap(({ name, start }) =>
    start.map((_, index) => result.last(`${name}.model` in result.series ? `${name}.model` : 'model', index)),
  );
  return new HeldWorld(scenario, { ...inputs, seed }).release(learnt).flat();
}

/** A claim that no gain that `gainsAt` can find at a model exceeds the tolerance. */
function gainsNothing<P extends Params, G extends Given>(
  { model, within, wait, samples, ...statement }: AboutModel<P, G>,
  gain: string,
  gainsAt: (model: Model, lab: Lab, params: CaseValues<P, G>) => Promise<number[]>,
): Claim<P> {
  return claim<P, G>({
    ...statement,
    async experiment(params, bench) {
      const choose: Choice = (lab, seed) => inCase(model, params) ?? finalModel(bench as Bench, lab, seed);
      const [lab, deployed] = await settledLab(bench as Bench, params, { wait, samples }, choose);
      return gainsAt(deployed, lab, params);
    },
    expect: (params) => labelled(gain, atMost(inCase(within, params))),
  });
}

/** On the data that a model brings about, a refit does no better, judged on samples that it has not seen. */
export const isStable = <P extends Params, G extends Given = NothingGiven>(form: AboutModel<P, G>): Claim<P> =>
  gainsNothing(form, 'the risk that a refit saves', async (model, lab) => [
    stabilityOf(await lab.probe(model, { gap: true })).gap.value,
  ]);

/** Shares of a parameter's scale by which rivals differ from the model. */
const RIVAL_STEPS = [1 / 2, 1 / 8, 1 / 32].flatMap((step) => [-step, step]);

const rivalsAlong = (axis: number, model: Model, lab: Lab): Model[] =>
  RIVAL_STEPS.map((step) =>
    lab.allowed(model.with(axis, clamp(model[axis] + step * lab.scaleAt(model)[axis], ...lab.bounds[axis]))),
  );

/** The mean risk of one platform, or of all together, when `model` is deployed. */
async function riskAt(model: Model, lab: Lab, player?: number): Promise<number> {
  const replicates = await lab.probe(model);
  return mean(risksOf(player === undefined ? replicates : replicates.map((readings) => [readings[player]])));
}

async function gainsFrom(rivals: readonly Model[], model: Model, lab: Lab, player?: number): Promise<number[]> {
  const [own, ...others] = await Promise.all([model, ...rivals].map((deployed) => riskAt(deployed, lab, player)));
  return others.map((other) => own - other);
}

/** A rival that the bounds have pushed onto the model gains exactly 0 on every seed, which no sample can confirm. */
async function gainsAlong(axis: number, model: Model, lab: Lab, player?: number): Promise<number[]> {
  const rivals = rivalsAlong(axis, model, lab);
  const distinct = rivals.map((rival, index) => (rival[axis] === model[axis] ? rivals[index ^ 1] : rival));
  return gainsFrom(distinct, model, lab, player);
}

interface IsOptimal<P extends Params, G extends Given> extends AboutModel<P, G> {
  /** Default: three steps either way along each parameter. */
  rivals?: PerCase<readonly Model[], CaseValues<P, G>>;
}

/** No rival, once deployed, has a lower risk than the model. */
export function isOptimal<P extends Params, G extends Given = NothingGiven>(form: IsOptimal<P, G>): Claim<P> {
  const { rivals, ...rest } = form;
  return gainsNothing(rest, 'the risk that a rival saves', async (model, lab, params) =>
    rivals
      ? gainsFrom(inCase(rivals, params), model, lab)
      : (await Promise.all(model.map((_, axis) => gainsAlong(axis, model, lab)))).flat(),
  );
}

/** No platform lowers its own risk by moving one of its parameters while the others stay. */
export const isNashAmongPlatforms = <P extends Params, G extends Given = NothingGiven>(
  form: AboutModel<P, G>,
): Claim<P> =>
  gainsNothing(form, 'the risk that a deviation saves', async (model, lab) => {
    const owners = lab.players.flatMap(({ start }, player) => start.map(() => player));
    return (await Promise.all(owners.map((player, axis) => gainsAlong(axis, model, lab, player)))).flat();
  });

/** For each parameter: its first value, moved far enough from the bounds to reach out on both sides, or an equal weight. */
function chordsOf(lab: Lab): { centre: number; reach: number }[] {
  const scales = lab.scaleAt(lab.start);
  return lab.players.flatMap(({ start, offset, simplex }) =>
    start.map((value, index) => {
      if (simplex) return { centre: 1 / start.length, reach: 1 / start.length };
      const reach = scales[offset + index] / 2;
      const [low, high] = lab.bounds[offset + index];
      return { centre: clamp(value, low + reach, high - reach), reach };
    }),
  );
}

const middleOf = (lab: Lab): Model => chordsOf(lab).map(({ centre }) => centre);

/** Along each parameter, the performative risk midway is at most the mean of that on either side. */
export function isConvex<P extends Params, G extends Given = NothingGiven>(form: AboutRisk<P, G>): Claim<P> {
  const { wait, samples, ...statement } = form;
  return claim<P, G>({
    ...statement,
    async experiment(params, bench) {
      const [lab, middle] = await settledLab(bench as Bench, params, { wait, samples }, middleOf);
      const sags = chordsOf(lab).map(async ({ reach }, axis) => {
        const sides = [-reach, reach].map((step) => lab.allowed(middle.with(axis, middle[axis] + step)));
        return -mean(await gainsFrom(sides, middle, lab));
      });
      return Promise.all(sags);
    },
    expect: labelled('the sag of the risk below its chord', atLeast(0)),
  });
}
