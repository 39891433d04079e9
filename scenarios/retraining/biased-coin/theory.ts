// What the claims expect of the tosses, as long as no coin's chance leaves the range from 0 to 1.

interface Coin {
  bias: number;
  sensitivity: number;
}

/** The risk of `model` on the tosses that `deployed` brings about. */
export const riskOf = (model: number, { bias, sensitivity }: Coin, deployed = model) =>
  1 / 4 + model ** 2 - 2 * model * (bias + sensitivity * deployed);

export const stableModel = ({ bias, sensitivity }: Coin) => bias / (1 - sensitivity);

/** For a sensitivity below one half. */
export const optimum = ({ bias, sensitivity }: Coin) => bias / (1 - 2 * sensitivity);

export const excessRisk = (model: number, coin: Coin) => riskOf(model, coin) - riskOf(optimum(coin), coin);
