/** The estimate's distance from the stable model is normal, with this mean and variance. */
interface Miss {
  bias: number;
  variance: number;
}

interface Trial {
  mean: number;
  sensitivity: number;
  noise: number;
  start: number;
}

export const scheduleNames = ['greedy', 'lazy', 'lazier'] as const;

type ScheduleName = (typeof scheduleNames)[number];

const GROWTH = { lazy: 1, lazier: 2 };

/** One person arrives a round, and the learner follows its published step sizes. */
export const scheduleParams = (name: ScheduleName, sensitivity: number) =>
  name === 'greedy'
    ? ({ people: 1, learner: 'greedy', 'learner.convexity': 1 - sensitivity, 'learner.smoothness': 1 } as const)
    : ({
        people: 1,
        learner: 'lazy',
        'learner.convexity': 1,
        'learner.smoothness': 1,
        'learner.growth': GROWTH[name],
      } as const);

/** What theory predicts of the last model deployed within a budget of samples. */
export function predictedMiss(name: ScheduleName, budget: number, { mean, sensitivity, noise, start }: Trial): Miss {
  const slack = 1 - sensitivity;
  const quota = (deployment: number) => (name === 'greedy' ? 1 : deployment ** GROWTH[name]);
  let miss = { bias: start - mean / slack, variance: 0 };
  for (let deployment = 1, spent = 1; spent <= budget; spent += quota(++deployment)) {
    const samples = quota(deployment);
    const weight = name === 'greedy' ? 1 / (slack * deployment + 8 / slack) : samples / (samples + 8);
    const factor = 1 - weight * slack;
    miss = { bias: factor * miss.bias, variance: factor ** 2 * miss.variance + (weight * noise) ** 2 / samples };
  }
  return miss;
}
