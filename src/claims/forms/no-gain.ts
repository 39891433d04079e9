import type { DistributionProbe } from '../../analysis/probe/distribution-probe.ts';
import type { Profile } from '../../analysis/probe/joint-models.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import type { Found } from '../../math/search.ts';
import { distance } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { type Bench, type CaseValues, type Claim, claim, type Given, inCase, type PerCase } from '../claim.ts';
import { atMost, type Expectation, type Expected } from '../expectation.ts';
import { type AboutRisk, probing } from './scouting.ts';

export type AnyModel = object | number | string | boolean;

export interface AboutGain<P extends Params, G extends Given> extends AboutRisk<P, G> {
  /** The largest gain in risk that does not count. */
  within: PerCase<number, CaseValues<P, G>>;
}

export interface AboutModel<P extends Params, G extends Given> extends AboutGain<P, G> {
  /** With several platforms, their models end to end. Default: those that the run ends on. */
  model?: PerCase<AnyModel, CaseValues<P, G>>;
}

interface Gains<Values, Finalists> {
  expect(noGain: Expectation): Expected;
  scout(probe: DistributionProbe, model: Profile, params: Values): Promise<Finalists>;
  measure(probe: DistributionProbe, model: Profile, finalists: Finalists, bench: Bench): Promise<number[]>;
}

/** A claim that no gain that can be found at a model exceeds the tolerance. */
export function claimOfNoGain<P extends Params, G extends Given, Finalists>(
  { model, within, wait, samples, ...statement }: AboutModel<P, G>,
  gains: Gains<CaseValues<P, G>, Finalists>,
): Claim<P> {
  const modelOf = async (probe: DistributionProbe, params: CaseValues<P, G>) =>
    inCase(model, params) ?? probe.finalProfile(probe.seeds[0]);
  return claim<P, G>({
    ...statement,
    experiment: probing<CaseValues<P, G>, Finalists>({
      wait,
      samples,
      async scout(probe, params) {
        const own = await modelOf(probe, params);
        await probe.settle([own]);
        return gains.scout(probe, own, params);
      },
      measure: async (probe, finalists, params, bench) =>
        gains.measure(probe, await modelOf(probe, params), finalists, bench),
    }),
    expect: (params) => gains.expect(atMost(inCase(within, params))),
  });
}

/** The best, and the next that lies well apart from it: noise may have ranked two valleys wrongly. */
export function finalistsOf(found: readonly Found[], origin: Model): Model[] {
  if (found.length === 0)
    throw new InputError('No model could be measured: no samples come, or the loss is not finite.');
  const [best, ...others] = found.map(({ point }) => point);
  return [best, ...others.filter((other) => distance(other, best) > distance(best, origin) / 2).slice(0, 1)];
}
