import { type Coding, clamp, defineLoss, type Fit, type Model, zeros } from 'performative';

export interface Impression {
  ad: number;
  /** The click rate of the slot in which it was shown. */
  exposure: number;
  /** A chance, in an impression that a learner imagines. */
  clicked: boolean | number;
}

/** A model may shift clicks, but not which ad or slot an impression is of. */
export const clicksOnly: Coding<Impression> = {
  toVector: ({ clicked }) => [Number(clicked)],
  fromVector: ([clicked], shown) => ({ ...shown, clicked }),
};

const error = (appeals: Model, { ad, exposure, clicked }: Impression) => appeals[ad] * exposure - Number(clicked);

/** Least squares for each ad. Of an ad that was not shown nothing is learnt, so its estimate stays. */
function fit(ads: number): Fit<Impression> {
  const [clicks, exposures] = [zeros(ads), zeros(ads)];
  return {
    add({ ad, exposure, clicked }) {
      clicks[ad] += exposure * Number(clicked);
      exposures[ad] += exposure ** 2;
    },
    solve: (start, bounds) =>
      start.map((old, ad) =>
        exposures[ad] > 0 ? clamp(clicks[ad] / exposures[ad], ...(bounds?.[ad] ?? [0, Infinity])) : old,
      ),
  };
}

/** The squared error of a model that holds each ad's appeal. */
export const clickLoss = defineLoss<Impression>({
  value: (appeals, shown) => error(appeals, shown) ** 2,
  gradient: (appeals, shown) => zeros(appeals.length).with(shown.ad, 2 * error(appeals, shown) * shown.exposure),
  fit,
});
