/** Okabe and Ito's colours, which colour-blind readers can tell apart, less the two that vanish on white or black. */
const COLOURS = ['#0b7fc7', '#e06c00', '#009e73', '#cc79a7', '#56b4e9', '#c9a100'];

export const colourAt = (index: number): string => COLOURS[index % COLOURS.length];

/** After the colours run out, they return with another pattern of dashes. */
const dashesAt = (index: number): string | undefined =>
  [undefined, '7 2', '2 2'][Math.floor(index / COLOURS.length) % 3];

/** What keeps its colour from one chart to the next, whatever else is drawn. */
export const MEANINGS = {
  /** What happened: the only run, or the baseline of a fork. */
  actual: COLOURS[0],
  whatIf: COLOURS[1],
  stable: COLOURS[2],
  optimal: COLOURS[3],
  nash: COLOURS[5],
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

interface Coloured {
  readonly label?: string;
  readonly meaning?: Meaning;
}

/** A pen for each layer. Those with no meaning share one by label, from the colours that no meaning has taken. */
export function pensOf(layers: readonly Coloured[]): { colour: string; dashes?: string }[] {
  const taken = layers.flatMap(({ meaning }) => (meaning ? MEANINGS[meaning] : []));
  const free = [...Array(COLOURS.length * (layers.length + 1)).keys()].filter(
    (index) => index >= COLOURS.length || !taken.includes(COLOURS[index]),
  );
  const labels = [...new Set(layers.flatMap(({ label = '', meaning }) => (meaning ? [] : label)))];
  return layers.map(({ label = '', meaning }) => {
    const index = free[labels.indexOf(label)];
    return meaning ? { colour: MEANINGS[meaning] } : { colour: colourAt(index), dashes: dashesAt(index) };
  });
}
