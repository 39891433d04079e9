import { DistributionProbe, type LabOptions } from '../../analysis/probe/distribution-probe.ts';
import type { Profile } from '../../analysis/probe/joint-models.ts';
import { risksOf, stabilityOf } from '../../analysis/probe/measures.ts';
import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { mean } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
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

type AnyModel = object | number | string | boolean;

interface AboutModel<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** With several platforms, their models end to end. Default: those that the run ends on. */
  model?: PerCase<AnyModel, CaseValues<P, G>>;
  /** The largest gain in risk that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

/** The fewest that an analysis takes. It is the check that adds seeds. */
const REPLICATES = 2;
const SAMPLES = 10_000;
const SCOUTING_SEED = 0;

/** Picks the model to measure at. */
type Choice<M> = (probe: DistributionProbe, seed: number) => M | Promise<M>;

const openProbe = ({ scenario, inputs, runner }: Bench, { wait, samples = SAMPLES }: LabOptions) =>
  DistributionProbe.open(scenario, { ...inputs, wait, samples, runner, replicates: REPLICATES });

const windows = new WeakMap<object, Promise<DistributionProbe['window']>>();

/**
 * Finding out how long agents take to settle costs far more than a measurement, so the seeds of a case share the
 * answer. It comes from a seed of its own, so that it does not depend on which of them asks first.
 */
async function settledProbe<M>(
  bench: Bench,
  params: object,
  listening: LabOptions,
  choose: Choice<M>,
): Promise<[DistributionProbe, M]> {
  const findWindow = async () => {
    const inputs = { ...bench.inputs, seed: SCOUTING_SEED };
    const scout = await openProbe({ ...bench, inputs }, listening);
    await scout.settle([await choose(scout, SCOUTING_SEED)]);
    return scout.window;
  };
  const window = windows.get(params) ?? findWindow();
  windows.set(params, window);
  const [probe, found] = await Promise.all([openProbe(bench, listening), window]);
  probe.window = found;
  return [probe, await choose(probe, bench.seed)];
}

/** A claim that no gain that `gainsAt` can find at a model exceeds the tolerance. */
function gainsNothing<P extends Params, G extends Given>(
  { model, within, wait, samples, ...statement }: AboutModel<P, G>,
  gain: string,
  gainsAt: (model: Profile, probe: DistributionProbe, params: CaseValues<P, G>) => Promise<number[]>,
): Claim<P> {
  return claim<P, G>({
    ...statement,
    async experiment(params, bench) {
      const choose: Choice<Profile> = (probe, seed) => inCase(model, params) ?? probe.finalProfile(seed);
      const [probe, deployed] = await settledProbe(bench as Bench, params, { wait, samples }, choose);
      return gainsAt(deployed, probe, params);
    },
    expect: (params) => labelled(gain, atMost(inCase(within, params))),
  });
}

/** On the data that a model brings about, a refit does no better, judged on samples that it has not seen. */
export const isStable = <P extends Params, G extends Given = NothingGiven>(form: AboutModel<P, G>): Claim<P> =>
  gainsNothing(form, 'the risk that a refit saves', async (model, probe) => [
    stabilityOf(await probe.read(model, { gap: true })).gap.value,
  ]);

function parametersOf(model: Profile, probe: DistributionProbe, form: string): Model {
  probe.requireVectors(form);
  return model as Model;
}

/** Shares of a parameter's scale by which rivals differ from the model. */
const RIVAL_STEPS = [1 / 2, 1 / 8, 1 / 32].flatMap((step) => [-step, step]);

const rivalsAlong = (axis: number, model: Model, probe: DistributionProbe): Model[] =>
  RIVAL_STEPS.map((step) =>
    probe.allowed(model.with(axis, clamp(model[axis] + step * probe.scaleAt(model)[axis], ...probe.bounds[axis]))),
  );

/** The mean risk of one platform, or of all together, when `model` is deployed. */
async function riskAt(model: Profile, probe: DistributionProbe, player?: number): Promise<number> {
  const replicates = await probe.read(model);
  return mean(risksOf(player === undefined ? replicates : replicates.map((readings) => [readings[player]])));
}

async function gainsFrom(
  rivals: readonly Profile[],
  model: Profile,
  probe: DistributionProbe,
  player?: number,
): Promise<number[]> {
  const [own, ...others] = await Promise.all([model, ...rivals].map((deployed) => riskAt(deployed, probe, player)));
  return others.map((other) => own - other);
}

/** A rival that the bounds have pushed onto the model gains exactly 0 on every seed, which no sample can confirm. */
async function gainsAlong(axis: number, model: Model, probe: DistributionProbe, player?: number): Promise<number[]> {
  const rivals = rivalsAlong(axis, model, probe);
  const distinct = rivals.map((rival, index) => (rival[axis] === model[axis] ? rivals[index ^ 1] : rival));
  return gainsFrom(distinct, model, probe, player);
}

interface IsOptimal<P extends Params, G extends Given> extends AboutModel<P, G> {
  /** Default: three steps either way along each parameter. */
  rivals?: PerCase<readonly AnyModel[], CaseValues<P, G>>;
}

/** No rival, once deployed, has a lower risk than the model. */
export function isOptimal<P extends Params, G extends Given = NothingGiven>(form: IsOptimal<P, G>): Claim<P> {
  const { rivals, ...rest } = form;
  return gainsNothing(rest, 'the risk that a rival saves', async (model, probe, params) =>
    rivals
      ? gainsFrom(inCase(rivals, params), model, probe)
      : (
          await Promise.all(
            parametersOf(model, probe, 'Without `rivals`, isOptimal').map((_, axis, own) =>
              gainsAlong(axis, own, probe),
            ),
          )
        ).flat(),
  );
}

/** No platform lowers its own risk by moving one of its parameters while the others stay. */
export const isNashAmongPlatforms = <P extends Params, G extends Given = NothingGiven>(
  form: AboutModel<P, G>,
): Claim<P> =>
  gainsNothing(form, 'the risk that a deviation saves', async (model, probe) => {
    const own = parametersOf(model, probe, 'isNashAmongPlatforms');
    const owners = probe.players.flatMap(({ start }, player) => start.map(() => player));
    return (await Promise.all(owners.map((player, axis) => gainsAlong(axis, own, probe, player)))).flat();
  });

/** For each parameter: its first value, moved far enough from the bounds to reach out on both sides, or an equal weight. */
function chordsOf(probe: DistributionProbe): { centre: number; reach: number }[] {
  probe.requireVectors('isConvex');
  const scales = probe.scaleAt(probe.start);
  return probe.players.flatMap(({ start, offset, simplex }) =>
    start.map((value, index) => {
      if (simplex) return { centre: 1 / start.length, reach: 1 / start.length };
      const reach = scales[offset + index] / 2;
      const [low, high] = probe.bounds[offset + index];
      return { centre: clamp(value, low + reach, high - reach), reach };
    }),
  );
}

const middleOf = (probe: DistributionProbe): Model => chordsOf(probe).map(({ centre }) => centre);

/** Along each parameter, the performative risk midway is at most the mean of that on either side. */
export function isConvex<P extends Params, G extends Given = NothingGiven>(form: AboutRisk<P, G>): Claim<P> {
  const { wait, samples, ...statement } = form;
  return claim<P, G>({
    ...statement,
    async experiment(params, bench) {
      const [probe, middle] = await settledProbe(bench as Bench, params, { wait, samples }, middleOf);
      const sags = chordsOf(probe).map(async ({ reach }, axis) => {
        const sides = [-reach, reach].map((step) => probe.allowed(middle.with(axis, middle[axis] + step)));
        return -mean(await gainsFrom(sides, middle, probe));
      });
      return Promise.all(sags);
    },
    expect: labelled('the sag of the risk below its chord', atLeast(0)),
  });
}
