import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { type Estimate, estimate, estimateEach } from '../../math/statistics.ts';
import { addScaled } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { checkStudy } from '../study.ts';
import { DistributionProbe, type LabOptions } from './distribution-probe.ts';
import type { Profile } from './joint-models.ts';
import type { Questions, Reading, Sent } from './readings.ts';

/** With several platforms, a model is a `Profile` of all of theirs, and risks are summed unless one is named. */
export interface MeasureOptions<P extends Params = Params> extends LabOptions<P> {
  platform?: string;
}

export interface Stability {
  risk: Estimate;
  /** What a refit would gain, on samples that it has not seen. */
  gap: Estimate;
  /** The risk less the gap: the least risk on the data that this model brings about. */
  easiness: Estimate;
  /** False if a refit is significantly better. */
  isStable: boolean;
}

/** What happens on replacing one deployed model by another. */
export interface Move<M = Model> {
  from: M;
  to: M;
  before: Estimate;
  /** The new model's risk on the old model's data. */
  offline: Estimate;
  /** The new model's risk on its own data. */
  deployed: Estimate;
  /** `offline` less `before`. */
  learning: Estimate;
  /** `deployed` less `offline`. */
  steering: Estimate;
}

/** For each seed, the sum over platforms. */
export const totals = (replicates: readonly Reading[][], pick: (reading: Reading) => number | undefined): number[] =>
  replicates.map((readings) => readings.reduce((total, reading) => total + (pick(reading) ?? Number.NaN), 0));

export const risksOf = (replicates: readonly Reading[][]): number[] => totals(replicates, ({ risk }) => risk);

export const gapsOf = (replicates: readonly Reading[][]): number[] => totals(replicates, ({ gap }) => gap);

export const deployedOf = (readings: readonly Reading[]): Model => readings.flatMap(({ deployed }) => deployed);

/** For each seed, the profile that retraining would deploy next. */
export const refitsOf = (replicates: readonly Reading[][]): Model[] =>
  replicates.map((readings) => readings.flatMap(({ refit = [] }) => refit as Model));

export function stabilityOf(replicates: readonly Reading[][], risks = risksOf(replicates)): Stability {
  const gaps = gapsOf(replicates);
  const [risk, gap] = [estimate(risks), estimate(gaps)];
  // The gap may rest on fewer seeds, and on others.
  const [value, margin] = [risk.value - gap.value, Math.hypot(risk.high - risk.value, gap.high - gap.value)];
  const apart = { value, low: value - margin, high: value + margin };
  const easiness = risks.length === gaps.length ? estimate(addScaled(risks, gaps, -1)) : apart;
  return { risk, gap, easiness, isStable: gap.low <= 1e-9 * Math.abs(risk.value) + Number.EPSILON };
}

type Reader = (deployed: Profile, questions?: Questions) => Promise<Reading[][]>;

export async function moveOf<M>(readAt: Reader, from: M, to: M): Promise<Move<M>> {
  const [old, fresh] = await Promise.all([readAt(from, { models: [to] }), readAt(to)]);
  const [before, offline, deployed] = [risksOf(old), totals(old, ({ risks }) => risks[0]), risksOf(fresh)];
  return {
    from,
    to,
    before: estimate(before),
    offline: estimate(offline),
    deployed: estimate(deployed),
    learning: estimate(offline.map((value, seed) => value - before[seed])),
    steering: estimate(deployed.map((value, seed) => value - offline[seed])),
  };
}

/** Probes of the chosen platform, after the wait that these profiles need. */
async function settledReader(scenario: Scenario, options: MeasureOptions, profiles: Profile[]): Promise<Reader> {
  const probe = await DistributionProbe.open(scenario, options);
  const { platform } = options;
  const names = probe.players.map(({ name }) => name);
  if (platform !== undefined && !names.includes(platform))
    throw new InputError(unknownName('platform', platform, names));
  await probe.settle(profiles);
  return async (deployed, questions) =>
    (await probe.read(deployed, questions)).map((readings) =>
      readings.filter((_, index) => platform === undefined || names[index] === platform),
    );
}

async function read(scenario: Scenario, options: MeasureOptions, deployed: Profile, questions: Questions) {
  return (await settledReader(scenario, options, [deployed]))(deployed, questions);
}

type Asking<P extends Params, Fields> = MeasureOptions<NoInfer<P>> & Fields;

/** The risk of `model` on the data that `deployed` brings about. By default that is its own: its performative risk. */
export async function risk<P extends Params>(
  scenario: Scenario<P>,
  options: Asking<P, { model: Profile; deployed?: Profile }>,
): Promise<Estimate> {
  checkStudy('risk', options, ['model', 'deployed', 'platform', 'samples', 'wait']);
  const { model, deployed = model } = options;
  return estimate(totals(await read(scenario, options, deployed, { models: [model] }), ({ risks }) => risks[0]));
}

/** What retraining would deploy after `deployed`: an estimate of each parameter, or else the model of each seed. */
export function refit<P extends Params>(
  scenario: Scenario<P>,
  options: Asking<P, { deployed: Model }>,
): Promise<Estimate[]>;
export function refit<P extends Params>(
  scenario: Scenario<P>,
  options: Asking<P, { deployed: Profile }>,
): Promise<unknown[]>;
export async function refit(scenario: Scenario, options: Asking<Params, { deployed: Profile }>): Promise<unknown[]> {
  checkStudy('refit', options, ['deployed', 'platform', 'samples', 'wait']);
  const replicates = await read(scenario, options, options.deployed, { refit: true });
  if (replicates[0].every(({ deployed }) => deployed.length > 0)) return estimateEach(refitsOf(replicates));
  return replicates.map((readings) => (readings.length === 1 ? readings[0].refit : readings.map((one) => one.refit)));
}

export async function stability<P extends Params>(
  scenario: Scenario<P>,
  options: Asking<P, { model: Profile }>,
): Promise<Stability> {
  checkStudy('stability', options, ['model', 'platform', 'samples', 'wait']);
  return stabilityOf(await read(scenario, options, options.model, { gap: true }));
}

export async function move<P extends Params, M = Model>(
  scenario: Scenario<P>,
  options: Asking<P, { from: M; to: M }>,
): Promise<Move<M>> {
  checkStudy('move', options, ['from', 'to', 'platform', 'samples', 'wait']);
  const { from, to } = options;
  return moveOf(await settledReader(scenario, options, [from, to]), from, to);
}

/** The distribution map at `deployed`: settled samples and their senders, a list for each seed. */
export async function distribution<P extends Params>(
  scenario: Scenario<P>,
  options: Asking<P, { deployed: Profile }>,
): Promise<Sent[][]> {
  checkStudy('distribution', options, ['deployed', 'platform', 'samples', 'wait']);
  const replicates = await read(scenario, options, options.deployed, { samples: true });
  return replicates.map((readings) => readings.flatMap(({ samples = [] }) => samples));
}
