import { collective, extend, findPlatform, run } from 'performative';
import { analyze, equilibria, risk } from 'performative/analysis';
import { adAuction, election, gatekeepers, lending, policing } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { selfConfirming } from '../../scenarios/forecasts/election/claims.ts';

const holding = (deploy) => [{ at: 0, deploy, hold: true }];

const withCollective = (base, population, members, strategy) =>
  extend(base, {
    name: `organized-${base.name}`,
    setup(world) {
      const platform = findPlatform(world);
      collective(world, { platform, population: world.findPopulation(population), members, strategy });
    },
  });

describe('election', () => {
  const small = { params: { voters: 1_000 }, until: 12 };

  test('voters follow a deployed forecast, unless it is private', () => {
    const share = (forecast, forecaster) =>
      run(election, { ...small, params: { voters: 1_000, forecaster }, interventions: holding([forecast]) }).last(
        'share',
      );
    expect(share(0.1, 'repeat')).toBeLessThan(0.3);
    expect(share(0.9, 'repeat')).toBeGreaterThan(0.75);
    expect(share(0.1, 'private')).toBe(share(0.9, 'private'));
  });

  test.each([0, 500])('voters who lie to a poll of size %i turn the election', (pollSize) => {
    const options = { ...small, params: { voters: 1_000, pollSize } };
    const lying = run(
      withCollective(election, 'voters', 0.4, () => 0),
      options,
    );
    expect(run(election, options).last('share')).toBeGreaterThan(0.6);
    expect(lying.last('share')).toBeLessThan(0.4);
    expect(lying.last('forecast')).toBeLessThan(lying.last('share'));
  });

  test.each([4, -30])('with a pull of %i, the stable point is the forecast that comes true', async (pull) => {
    const params = { voters: 1_000, lean: 0.2, pull };
    const { stable } = await equilibria(election, { params, until: 16, samples: 2_000, replicates: 4 });
    const truth = selfConfirming(params);
    expect(stable).toHaveLength(1);
    const [{ low, high, attracting }] = stable;
    expect(low[0]).toBeLessThan(truth);
    expect(high[0]).toBeGreaterThan(truth);
    expect(high[0] - low[0]).toBeLessThan(0.2);
    expect(attracting).toBe(pull > 0);
  });

  test('the fixed-point search follows the learner, and refuses one that experiments', () => {
    const searching = (learner) => run(election, { params: { voters: 100, forecaster: 'fixed-point', learner } });
    expect(searching(() => ({ observe() {}, update: () => [0.2] })).last('forecast')).toBeCloseTo(0.2, 6);
    expect(() => searching('derivative-free')).toThrow(/Set forecaster=repeat/);
  });
});

describe('policing', () => {
  test('officers patrol where the deployed allocation says', () => {
    const result = run(policing, { until: 100, outcomes: true, interventions: holding([0, 1]) });
    expect(result.agents('officers').every(({ district }) => district === 1)).toBe(true);
    expect(result.last('share')).toBeLessThan(0.05);
  });

  test('equal patrols record the true shares', () => {
    // Some 1,500 records give a standard error of 0.013.
    expect(Math.abs(run(policing, { interventions: holding([0.5, 0.5]) }).last('share') - 0.6)).toBeLessThan(0.04);
  });

  test('residents who stop reporting draw the patrols away from their district', () => {
    const options = { params: { reportWeight: 5 }, until: 500 };
    const silent = withCollective(policing, 'residents', 1, (entry, { agent }) =>
      agent.district === 0 ? null : entry,
    );
    expect(run(policing, options).last('model')).toBeGreaterThan(0.5);
    expect(run(silent, options).last('model')).toBeLessThan(0.1);
  });
});

describe('ad-auction', () => {
  const small = { params: { visitors: 500 }, until: 5 };

  test('an advertiser whose deployed appeal is too low to win bids its whole value', () => {
    const bid = (interventions) =>
      run(adAuction, { ...small, outcomes: true, interventions }).agents('advertisers')[0].bid;
    expect(bid([])).toBeLessThan(9);
    expect(bid(holding([0.05, 1, 1, 1]))).toBe(10);
  });

  test('visitors who hide their clicks on an ad lower its appeal, and with a learnt ranking the revenue', () => {
    const boycott = withCollective(adAuction, 'visitors', 1, (shown) => ({
      ...shown,
      clicked: shown.clicked && shown.ad > 0,
    }));
    const learnt = { ...small, params: { visitors: 500, ranking: 'learnt' } };
    expect(run(boycott, small).last('model')).toBe(0.01);
    expect(run(boycott, learnt).last('revenue')).toBeLessThan(run(adAuction, learnt).last('revenue') - 2);
  });

  test.each([{ learner: 'proximal' }, { 'learner.data': 'all' }])(
    '%j needs a learnt ranking, and changes it',
    (choice) => {
      const revenue = (params) => run(adAuction, { ...small, params: { visitors: 500, ...params } }).trace('revenue');
      expect(() => revenue(choice)).toThrow(/--set ranking=learnt/);
      expect(revenue({ ...choice, ranking: 'learnt' })).not.toEqual(revenue({ ranking: 'learnt' }));
    },
  );
});

describe('gatekeepers', () => {
  const params = { people: 200 };

  test('those within reach of a deployed threshold game it', () => {
    const people = run(gatekeepers, { params, until: 2, outcomes: true, interventions: holding([0.5]) }).agents(
      'people',
    );
    expect(people.filter(({ shown }) => shown === 0.5)).toHaveLength(40);
  });

  test('the firm finds its way back from a deployed threshold', () => {
    const result = run(gatekeepers, { params, until: 60, interventions: [{ at: 30, deploy: [0.4] }] });
    expect(result.at(30, 'threshold')).toBe(0.4);
    expect(Math.abs(result.last('threshold') - (2 / 3 + 0.2))).toBeLessThan(0.01);
  });

  test('people who hide how far they would go keep the threshold at 2/3', () => {
    const modest = withCollective(gatekeepers, 'people', 1, (application) => ({
      ...application,
      limit: application.talent,
    }));
    expect(Math.abs(run(modest, { params }).last('threshold') - 2 / 3)).toBeLessThan(0.01);
  });

  test.each([
    [false, 2 / 3 + 0.1],
    [true, 2 / 3],
  ])('with naive=%s, retraining stops at %f', (naive, threshold) => {
    const result = run(gatekeepers, { params: { ...params, naive, learner: 'retrain' } });
    expect(Math.abs(result.last('threshold') - threshold)).toBeLessThan(0.01);
  });

  test('the optimum is the threshold that the monopolist reaches', async () => {
    const { optimal } = await equilibria(gatekeepers, { params, replicates: 2, wait: 0 });
    expect(Math.abs(optimal.model[0] - (2 / 3 + 0.2))).toBeLessThan(0.01);
  });
});

describe('lending', () => {
  const params = { borrowers: 1_000 };

  test('a deployed policy decides who borrows', () => {
    const result = run(lending, {
      params,
      until: 1,
      outcomes: true,
      interventions: holding([500, { score: 700, chance: 0 }]),
    });
    for (const { group, score, change, approved } of result.agents('borrowers')) {
      expect(approved).toBe(group === 0 ? score - change >= 500 : score - change > 700);
    }
  });

  test.each([[[600]], [[600, { score: 600, chance: 2 }]], [{ score: 600 }]])('%j is not a policy', (deploy) => {
    expect(() => run(lending, { params, interventions: holding(deploy) })).toThrow(/each group \(minority, majority\)/);
  });

  test('under parity, a majority that claims low scores stops all lending', () => {
    const understating = withCollective(lending, 'borrowers', 1, (application) =>
      application.group === 1 ? { ...application, score: 300 } : application,
    );
    expect(run(lending, { params, until: 1 }).last('selection')).toBeGreaterThan(0.3);
    expect(run(understating, { params, until: 1 }).summary.selection).toEqual([0, 0]);
  });

  test("the risk is the bank's expected profit, negated", async () => {
    // Everyone has an even chance of repaying 1, or of costing 4.
    const even = { params: { ...params, means: [560, 560], spread: 0 }, replicates: 2, wait: 0 };
    expect((await risk(lending, { ...even, model: [300, 300] })).value).toBeGreaterThan(1);
    expect((await risk(lending, { ...even, model: [850, 850] })).value).toBe(0);
  });

  test('an analysis judges the policy on which a run ends', async () => {
    // A free bank lends only at a profit, on every seed. Parity can force it into a loss.
    const { reached } = await analyze(lending, { params: { ...params, policy: 'profit' }, replicates: 3, wait: 15 });
    expect(reached.risk.value).toBeLessThan(0);
  });
});
