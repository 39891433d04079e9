import { type Example, fitOf, type Learner, type Model, mean } from 'performative';

export const MARKS: [number, number] = [-1, 3];

/**
 * Exact retraining, with two cautions. The firm keeps its mark unless a refit saves `margin` of risk, or else one outlying
 * applicant would topple a stable mark. And it raises the mark by `raise` or more, since the least rise shuts out those
 * bunched at it, and so it would crawl.
 */
export const cautiousRetraining =
  ({ margin, raise }: { margin: number; raise: number }): Learner<Example> =>
  ({ start, loss, bounds }) => {
    let model = start;
    let samples: Example[] = [];
    const risk = (candidate: Model) => mean(samples.map((sample) => loss(candidate, sample)));
    return {
      // Each sample is a new object, so it is safe to keep.
      observe: (sample) => void samples.push(sample),
      update() {
        if (samples.length === 0) return undefined;
        const fit = fitOf(loss, 1);
        for (const sample of samples) fit.add(sample);
        const [[mark], [refit]] = [model, fit.solve(model, bounds)];
        if (risk([mark]) - risk([refit]) >= margin) {
          model = [refit > mark ? Math.min(Math.max(refit, mark + raise), MARKS[1]) : refit];
        }
        samples = [];
        return model;
      },
      adopt(deployed) {
        model = deployed;
      },
    };
  };
