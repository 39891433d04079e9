import { bestChoice, type Fit, InputError, type Model, zeros } from 'performative';

export interface Message {
  text: string;
  /** The position of its label among the labels. */
  label: number;
}

const MOST_PARAMETERS = 5_000_000;
/** Stands for the logarithm of 0, which would count as a diverged model. */
const IMPOSSIBLE = -1e9;

export const tokensOf = (text: string) => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/**
 * Multinomial naive Bayes with add-one smoothing. A model is a row of log priors, then a row of log chances for each
 * token of `texts`. A token that no sample had keeps a row of zeros, and so is ignored.
 */
export function naiveBayes(labels: number, texts: readonly string[]) {
  const rows = new Map([...new Set(texts.flatMap(tokensOf))].map((token, index) => [token, index + 1]));
  const size = (rows.size + 1) * labels;
  if (size > MOST_PARAMETERS) {
    throw new InputError(
      `${labels} labels and ${rows.size} different words are too many: their product may be ${MOST_PARAMETERS}. Is --set label=… the right column?`,
    );
  }

  /** The row of the prior, and that of each known token. */
  function rowsOf(text: string): number[] {
    const found = [0];
    for (const token of tokensOf(text)) {
      const row = rows.get(token);
      if (row) found.push(row);
    }
    return found;
  }

  function scores(model: Model, text: string): number[] {
    const found = rowsOf(text);
    return zeros(labels).map((_, label) => found.reduce((total, row) => total + model[row * labels + label], 0));
  }

  function loss(model: Model, { text, label }: Message): number {
    const all = scores(model, text);
    const best = all[bestChoice(all)];
    return best - all[label] + Math.log(all.reduce((total, score) => total + Math.exp(score - best), 0));
  }

  function fit(): Fit<Message> {
    const [counts, tokens] = [zeros(size), zeros(labels)];
    const seen = new Set<number>();
    let messages = 0;
    function estimate(count: number, index: number): number {
      const row = Math.floor(index / labels);
      if (row === 0) return Math.max(IMPOSSIBLE, Math.log(count / messages));
      return seen.has(row) ? Math.log((count + 1) / (tokens[index % labels] + seen.size)) : 0;
    }
    return {
      add({ text, label }) {
        const found = rowsOf(text);
        for (const row of found) {
          counts[row * labels + label]++;
          if (row > 0) seen.add(row);
        }
        tokens[label] += found.length - 1;
        messages++;
      },
      solve: () => counts.map(estimate),
    };
  }

  return {
    start: zeros(size),
    loss: Object.assign(loss, { fit }),
    classify: (model: Model, text: string) => bestChoice(scores(model, text)),
  };
}
