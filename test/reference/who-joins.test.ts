import { run } from 'performative';
import { whoJoins } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { realTable } from './shared.ts';

const data = realTable('network-congress.csv');

describe.each([false, true])('who-joins on the network of Congress, directed: %s', (directed) => {
  const runWith = (params) => run(whoJoins, { params: { data, directed, ...params } });

  test('takes off among its 475 accounts', () => {
    const result = runWith({});
    expect(result.last('customers')).toBe(475);
    expect(result.last('members')).toBeGreaterThan(0.9);
    expect(result.last('success')).toBeGreaterThan(0.9);
  });

  test.each([{ reserved: 0 }, { founders: 0.02 }, { response: 'stop' }])('unravels with %j', (params) => {
    expect(runWith(params).last('members')).toBe(0);
  });
});
