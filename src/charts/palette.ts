/**
 * What keeps its colour from one chart to the next, whatever else is drawn. The first five follow Okabe and Ito's, which
 * colour-blind readers can tell apart. These and the categories have a contrast of 3:1 on light and dark pages.
 */
export const MEANINGS = {
  /** What happened: the only run, or the baseline of a fork. */
  actual: '#0b7fc7',
  whatIf: '#e06c00',
  stable: '#009e73',
  optimal: '#cc79a7',
  nash: '#b08d00',
  predicted: '#9461d9',
  holds: '#5c9e1e',
  /** A refuted case, or a run that diverged. */
  broken: '#d1352b',
  neutral: '#888f98',
};

export type Meaning = keyof typeof MEANINGS;

/** The two sides of a fork. */
export const FUTURES = [
  { label: 'as it was', meaning: 'actual' },
  { label: 'what if', meaning: 'whatIf' },
] as const;

/**
 * For groups, a list's components and other categories. None has a meaning, and they stay apart under
 * simulated protanopia, deuteranopia and tritanopia.
 */
const CATEGORIES = ['#005ef7', '#4d9980', '#a25509', '#a23cbb', '#889955', '#805e88'];

export const categoryColour = (index: number): string => CATEGORIES[index % CATEGORIES.length];

/** After the colours run out, they return with another pattern of dashes. */
const dashesAt = (index: number): string | undefined =>
  [undefined, '7 2', '2 2'][Math.floor(index / CATEGORIES.length) % 3];

interface Coloured {
  readonly label?: string;
  readonly meaning?: Meaning;
}

/** A pen for each layer. A label with no meaning names a category, and a layer with neither shows what happened. */
export function pensOf(layers: readonly Coloured[]): { colour: string; dashes?: string }[] {
  const categories = [...new Set(layers.flatMap(({ label, meaning }) => (label && !meaning ? label : [])))];
  return layers.map(({ label, meaning }) => {
    if (meaning || !label) return { colour: MEANINGS[meaning ?? 'actual'] };
    const index = categories.indexOf(label);
    return { colour: categoryColour(index), dashes: dashesAt(index) };
  });
}
