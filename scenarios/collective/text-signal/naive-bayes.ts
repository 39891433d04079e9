import { bestChoice, InputError, sum, type Vector, zeros } from 'performative';

export interface Message {
  text: string;
  /** The position of its label among the labels. */
  label: number;
}

/** Multinomial naive Bayes. Each list has an entry for each label. */
export interface Classifier {
  priors: Vector;
  /** For each word seen in training, its chance in a message with that label. */
  words: Record<string, Vector | undefined>;
}

const MOST_CHANCES = 5_000_000;
/** Stands for the logarithm of 0, so that a label unseen in training has a finite loss. */
const IMPOSSIBLE = -1e9;

export const tokensOf = (text: string) => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** With no prototype, "constructor" is a word like any other, and the platform shares the table instead of copying it. */
const emptyVocabulary = (): Classifier['words'] => Object.create(null);

const logOf = (chance: number) => Math.max(IMPOSSIBLE, Math.log(chance));

/** The log-likelihood of the text with each label. Unknown words are ignored. */
function scores({ priors, words }: Classifier, text: string): number[] {
  const totals = priors.map(logOf);
  for (const token of tokensOf(text)) {
    const chances = words[token];
    if (!chances) continue;
    for (let label = 0; label < totals.length; label++) totals[label] += logOf(chances[label]);
  }
  return totals;
}

export const classify = (classifier: Classifier, text: string) => bestChoice(scores(classifier, text));

/** Cross-entropy. */
function loss(classifier: Classifier, { text, label }: Message): number {
  const all = scores(classifier, text);
  const best = all[bestChoice(all)];
  return best - all[label] + Math.log(sum(all.map((score) => Math.exp(score - best))));
}

/** The learning problem, for messages with so many labels. */
export function naiveBayes(labels: number) {
  const start: Classifier = { priors: zeros(labels).fill(1 / labels), words: emptyVocabulary() };

  /** Empirical priors, and word frequencies with add-one smoothing. */
  function train(messages: readonly Message[]): Classifier {
    const [messageCounts, tokenCounts] = [zeros(labels), zeros(labels)];
    const wordCounts = new Map<string, number[]>();
    for (const { text, label } of messages) {
      messageCounts[label]++;
      for (const token of tokensOf(text)) {
        let counts = wordCounts.get(token);
        if (!counts) {
          counts = zeros(labels);
          wordCounts.set(token, counts);
        }
        counts[label]++;
        tokenCounts[label]++;
      }
    }
    const words = emptyVocabulary();
    for (const [word, counts] of wordCounts) {
      words[word] = counts.map((count, label) => (count + 1) / (tokenCounts[label] + wordCounts.size));
    }
    return { priors: messageCounts.map((count) => count / messages.length), words };
  }

  const areChances = (list: unknown) =>
    Array.isArray(list) &&
    list.length === labels &&
    list.every((chance) => typeof chance === 'number' && chance >= 0 && chance <= 1);

  function fromJson(json: Classifier | null): Classifier {
    if (json?.words && [json.priors, ...Object.values(json.words)].every(areChances)) {
      return { priors: json.priors, words: Object.assign(emptyVocabulary(), json.words) };
    }
    throw new InputError(
      `Give {"priors":[…],"words":{"WORD":[…]}}, where each list has a chance for each of the ${labels} labels.`,
    );
  }

  return { start, loss, train, fromJson };
}

export function checkSize(labels: number, messages: readonly Message[]): void {
  const words = new Set<string>();
  for (const { text } of messages) for (const token of tokensOf(text)) words.add(token);
  if (labels * words.size <= MOST_CHANCES) return;
  throw new InputError(
    `${labels} labels and ${words.size} different words are too many: their product may be ${MOST_CHANCES}. Is --set label=… the right column?`,
  );
}
