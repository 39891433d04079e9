// How often the 95% intervals of `analyze` cover the true stable point and optimum.

import { biasedCoin } from '../../dist/scenarios/index.js';
import { equilibria } from '../../dist/src/analysis/index.js';
import { gameThreshold, platform, scenario, thresholdLoss } from '../../dist/src/index.js';
import { median, report } from './measure.js';

const SEEDS = Number(process.env.SEEDS ?? 300);

const blurred = scenario({
  name: 'blurred-threshold',
  until: 5,
  setup(world) {
    const [models, data] = [world.channel('models'), world.channel('applications')];
    const people = world.population('people', 2000, (random) => {
      const label = Number(random.bernoulli());
      return { label, score: random.normal(label, 1 / 3), error: random.normal(0, 0.3) };
    });
    people.on(models, ({ label, score, error }, [cut]) =>
      data.next({ label, features: [gameThreshold(score, cut + error, 1)] }),
    );
    platform(world, { models, data, start: [0.5], bounds: [[-1, 3]], loss: thresholdLoss() });
  },
});

const worlds = [
  ['a smooth loss', biasedCoin, { params: { people: 1000 }, samples: 1000 }, { stable: 0.4 / 3, optimum: 0.2 }],
  ['the 0-1 loss', blurred, {}, { stable: 0.833, optimum: 0.828 }],
];
for (const [name, world, options, truths] of worlds) {
  const found = { stable: [], optimum: [] };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { stable, optimal } = await equilibria(world, { ...options, seed });
    // Any number of stable points but one is a miss.
    found.stable.push(stable.length === 1 ? stable[0] : undefined);
    found.optimum.push(optimal);
  }
  for (const [kind, truth] of Object.entries(truths)) {
    const share = found[kind].filter((point) => point?.low[0] <= truth && truth <= point.high[0]).length / SEEDS;
    const points = found[kind].filter(Boolean);
    const width = median(points.map(({ low, high }) => high[0] - low[0])).toPrecision(2);
    const odd = `${SEEDS - points.length} missing, ${points.filter(({ isStretch }) => isStretch).length} as a stretch`;
    report(
      `${name}, ${kind}: ${(100 * share).toFixed(1)}% of ${SEEDS} (at least 93); median width ${width}; ${odd}`,
      share >= 0.93,
    );
  }
}
