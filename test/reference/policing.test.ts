import { run } from 'performative';
import { estimate } from 'performative/analysis';
import { policing } from 'performative/scenarios';
import { expect, test } from 'vitest';

// Single runs have a standard deviation of over 0.1, so this needs too many long ones to be among the scenario's claims.
test('with no reports, the mean share after 30,000 days is 0.926', () => {
  const shares = Array.from({ length: 400 }, (_, seed) =>
    run(policing, { params: { residents: 1, officers: 1 }, until: 30_000, seed }).last('share'),
  );
  const { low, high } = estimate(shares, 0.999);
  expect(high - low).toBeLessThan(0.05);
  expect(low).toBeLessThan(0.926);
  expect(high).toBeGreaterThan(0.926);
});
