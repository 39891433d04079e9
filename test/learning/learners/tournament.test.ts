import { meanLoss, param, platform, scenario } from 'performative';
import { tournament } from 'performative/analysis';
import { meanEstimation, searchRanking } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { performative } from '../../cli/performative.ts';

const quick = { params: { people: 20, noise: 0 }, until: 40, replicates: 2, wait: 0, samples: 20 };

test('regret and final risk are those of the models deployed', async () => {
  const settings = { gradient: { step: 0.1 } };
  const { standings, benchmark } = await tournament(meanEstimation, {
    ...quick,
    learners: ['gradient', 'retrain'],
    settings,
  });
  expect([benchmark, ...standings.map(({ learner }) => learner)]).toEqual(['retrain', 'retrain', 'gradient']);
  for (const [index, factor] of [0.6, 0.96].entries()) {
    const { regret, risk, samples, deployments } = standings[index];
    expect(regret.value).toBeCloseTo((50 * (1 - factor ** 80)) / (1 - factor ** 2), 6);
    expect(risk.value).toBeCloseTo(50 * factor ** 80, 6);
    expect([samples.value, deployments.value]).toEqual([41 * 20, 41]);
  }
});

test('seeds are paired, so two learners that act alike differ by nothing', async () => {
  const params = { people: 20, noise: 1 };
  const { standings } = await tournament(meanEstimation, { ...quick, params, learners: ['retrain', 'gradient'] });
  for (const { risk, excessRisk } of standings) {
    expect(risk.high - risk.low).toBeGreaterThan(0.01);
    expect(excessRisk.high - excessRisk.low).toBeLessThan(1e-6);
  }
});

test('learners that refuse or diverge are listed apart, and one chosen in the parameters enters', async () => {
  const params = { ...quick.params, learner: 'gradient', 'learner.step': 1e6 };
  expect(await tournament(meanEstimation, { ...quick, params, learners: ['plug-in', 'retrain'] })).toMatchObject({
    standings: [{ learner: 'retrain' }],
    diverged: ['gradient'],
    unsuitable: [{ learner: 'plug-in', reason: expect.stringContaining('`response`') }],
  });
});

test('a learner that ends worse than it began is flagged, and one that stays put is not', async () => {
  const still = () => ({ observe() {}, update: () => undefined });
  const settings = { gradient: { step: 5.1 } };
  const { worsened } = await tournament(meanEstimation, {
    ...quick,
    learners: ['gradient', 'retrain', still],
    settings,
  });
  expect(worsened.map(({ learner }) => learner)).toEqual(['gradient']);
  expect(worsened[0].rise.value).toBeCloseTo(50 * (1.04 ** 80 - 1), 6);
  const { stdout } = performative(
    'tournament mean-estimation --set people=20 --learners retrain,gradient --tune gradient.step=5.2 --replicates 6 --wait 0 --workers 1',
  );
  expect(stdout).toMatch(/more risk than the starting model, by:\s+gradient/);
});

test('a learner that drives everyone away is listed apart, and the others are still ranked', async () => {
  const shop = scenario({
    name: 'shop',
    params: { learner: param.learner('retrain') },
    until: 3,
    setup(world, { learner }) {
      const [models, data] = [world.channel('models'), world.channel('offers')];
      const buyers = world.population('buyers', 20, (random) => ({ offer: random.normal(1, 0.1) }));
      buyers.on(models, (buyer, [price]) => void (price < 5 && data.next(buyer.offer)));
      platform(world, { models, data, learner, start: [0], loss: meanLoss() });
    },
  });
  const gouging = () => ({ observe() {}, update: () => [9] });
  const { standings, unmeasured } = await tournament(shop, { learners: ['retrain', gouging], replicates: 2, wait: 0 });
  expect(standings.map(({ learner }) => learner)).toEqual(['retrain']);
  expect(unmeasured).toHaveLength(1);
});

test.each([
  [searchRanking, {}, /no learner to swap/],
  [meanEstimation, { learners: ['lasy'] }, /Did you mean "lazy"/],
  [meanEstimation, { learners: ['lazy'], settings: { greedy: {} } }, /not among the learners/],
  [meanEstimation, { settings: { lazy: { growht: 2 } } }, /Did you mean "learner.growth"/],
])('bad input is refused', async (scenario, options, message) => {
  await expect(tournament(scenario, options)).rejects.toThrow(message);
});

test('the command ranks by the measure asked for', () => {
  const { status, stdout } = performative(
    'tournament mean-estimation --set people=50 --learners retrain,lazy,plug-in --tune lazy.growth=3 --by deployments --replicates 2 --wait 0 --json',
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    format: 1,
    standings: [{ learner: 'lazy' }, { learner: 'retrain' }],
    unsuitable: [{ learner: 'plug-in' }],
  });
});
