import { type Bounds, dataLoss, type Loss, meanLoss, sumOfLosses } from 'performative';

export const lossNames = ['squared', 'linear', 'kinked', 'concave', 'none'] as const;

type LossName = (typeof lossNames)[number];

const losses: Record<LossName, Loss<number>> = {
  squared: meanLoss(),
  // Not strongly convex: the best model is always at one end of its range.
  linear: ([model], report) => report * model,
  // Strongly convex but not smooth: the best model sits on the kink, wherever the reports put it.
  kinked: ([model], report) => 8 * Math.max(-1, report * model) + (model - 1) ** 2 / 2,
  // Convex in the model, but concave in the report.
  concave: ([model], report) => model ** 2 / 2 - report ** 2,
  none: dataLoss(() => 0),
};

/** What the platform minimizes, and over which models. `welfare` rewards it for large reports. */
export function objective(name: LossName, welfare: number): { loss: Loss<number>; bounds?: Bounds } {
  const reward = dataLoss((report: number) => (-welfare * report ** 2) / 2);
  return {
    loss: welfare === 0 ? losses[name] : sumOfLosses(losses[name], reward),
    bounds: name === 'linear' ? [[-1, 1]] : undefined,
  };
}
