/** Okabe and Ito's colours, which colour-blind readers can tell apart, less the two that vanish on white or black. */
const COLOURS = ['#0b7fc7', '#e06c00', '#009e73', '#cc79a7', '#56b4e9', '#c9a100'];

export const colourAt = (index: number): string => COLOURS[index % COLOURS.length];

/** After the colours run out, they return with another pattern of dashes. */
export const dashesAt = (index: number): string | undefined =>
  [undefined, '7 2', '2 2'][Math.floor(index / COLOURS.length) % 3];
