// Marsaglia and Tsang (2000): the half-normal density, covered by 256 stacked boxes of equal area.
export const LAYERS = 256;
export const TAIL_START = 3.654152885361009;
const LAYER_AREA = 0.004928673233974658;

export const density = (x: number): number => Math.exp(-0.5 * x * x);

/** Half-widths of the boxes, from the bottom one (which stands in for the tail) to 0 above the top one. */
export const widths = new Float64Array(LAYERS + 1);
widths[0] = LAYER_AREA / density(TAIL_START);
widths[1] = TAIL_START;
for (let layer = 2; layer < LAYERS; layer++) {
  const below = widths[layer - 1];
  widths[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / below + density(below)));
}
