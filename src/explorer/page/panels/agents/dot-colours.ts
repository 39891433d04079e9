import { scale } from '@observablehq/plot';
import { categoryColour, MEANINGS } from '../../../../charts/palette.ts';
import { formatNumber } from '../../../../charts/text.ts';
import type { Dots } from '../../../worker/agents/dots.ts';

const GREY = MEANINGS.neutral;
/** For true. No series or group has this colour, so a flag is not mistaken for one. */
const MAGENTA = '#c42aa5';
const SHADES = 5;

export interface Colouring {
  readonly legend: readonly { text: string; colour: string }[];
  /** By the index of a dot. */
  colourOf(index: number): string;
}

export function colouringOf({ colour: column, isWhatIf }: Dots): Colouring {
  if (!column) return { legend: [], colourOf: () => MEANINGS[isWhatIf ? 'whatIf' : 'actual'] };
  const { isFlag, categories, values, range } = column;
  if (categories) {
    const colour = (index: number) => (isFlag ? [GREY, MAGENTA][index] : categoryColour(index));
    const legend = categories.map((text, index) => ({ text, colour: colour(index) }));
    return { legend, colourOf: (index) => legend[values[index]]?.colour ?? GREY };
  }
  // The ends of viridis would vanish, one on a dark page and one on a light.
  const { apply: shade } = scale({ color: { type: 'linear', scheme: 'viridis', domain: [0, 1], range: [0.2, 0.9] } });
  const [low, high] = range;
  const legend = Array.from({ length: high > low ? SHADES : 1 }, (_, step) => ({
    text: formatNumber(low + ((high - low) * step) / (SHADES - 1), 2),
    colour: shade(step / (SHADES - 1)),
  }));
  const stepOf = (value: number) => (high > low ? Math.round(((value - low) / (high - low)) * (SHADES - 1)) : 0);
  return { legend, colourOf: (index) => legend[stepOf(values[index])]?.colour ?? GREY };
}
