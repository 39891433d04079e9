export const LAYERS = 256;

/** A falling density, covered by 256 stacked boxes of equal area (Marsaglia and Tsang 2000). */
export interface Ziggurat {
  density(x: number): number;
  /** From the bottom box, whose overhang stands in for the tail, to 0 above the top one. */
  readonly widths: Float64Array;
  /** The density at each width. */
  readonly heights: Float64Array;
}

function stack(
  density: (x: number) => number,
  inverse: (y: number) => number,
  tailStart: number,
  area: number,
): Ziggurat {
  const widths = new Float64Array(LAYERS + 1);
  widths[0] = area / density(tailStart);
  widths[1] = tailStart;
  for (let layer = 2; layer < LAYERS; layer++)
    widths[layer] = inverse(area / widths[layer - 1] + density(widths[layer - 1]));
  return { density, widths, heights: widths.map(density) };
}

export const NORMAL = stack(
  (x) => Math.exp(-0.5 * x * x),
  (y) => Math.sqrt(-2 * Math.log(y)),
  3.654152885361009,
  0.004928673233974658,
);

export const EXPONENTIAL = stack(
  (x) => Math.exp(-x),
  (y) => -Math.log(y),
  7.69711747013105,
  0.003949659822581556,
);
