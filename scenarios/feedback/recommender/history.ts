import { type Model, type Random, score, zeros } from 'performative';

/** All that the platform knows of one viewer: what it showed them, and what they clicked. */
export class History {
  private readonly shown: number[];
  private readonly clicked: number[];

  constructor(topics: number) {
    this.shown = zeros(topics);
    this.clicked = zeros(topics);
  }

  /** The viewer's smoothed click rate on a topic, less a half: 0 if nothing is known. */
  features(topic: number): number[] {
    return [(this.clicked[topic] + 1) / (this.shown[topic] + 2) - 0.5];
  }

  note(topic: number, clicked: boolean): void {
    this.shown[topic]++;
    this.clicked[topic] += Number(clicked);
  }

  forget(topic: number): void {
    this.shown[topic] = this.clicked[topic] = 0;
  }

  /** Topics by predicted click rate, with ties by lot. Without a model, everything is tied. */
  rank(model: Model | undefined, random: Random): number[] {
    const topics = random.shuffle(this.shown.keys());
    if (!model) return topics;
    const predicted = this.shown.map((_, topic) => score(model, this.features(topic)));
    return topics.sort((a, b) => predicted[b] - predicted[a]);
  }
}
