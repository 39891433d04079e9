import * as scenarios from 'performative/scenarios';
import { expect, test } from 'vitest';
import * as claims from '../../scenarios/claims.ts';
import { addBuiltIn, entryOf, idOf, list } from '../../src/explorer/worker/catalogue.ts';
import { describe } from '../../src/explorer/worker/describe.ts';
import { command } from '../../src/explorer/worker/inputs.ts';
import { loadScenario } from '../../src/node/code/scenarios.ts';

addBuiltIn(scenarios, claims);

test.each(list().map(({ id }) => id))('every suggestion of %s is a run that the page can open', (id) => {
  const { suggestions } = describe({ scenario: id });
  expect(suggestions.map(({ options }) => options)).toEqual(Object.keys(entryOf(id).scenario.suggestions));
  for (const { view } of suggestions) expect(command(view)).not.toBe(command({ scenario: id }));
});

test("the command line reaches every claim's scenario by the name that the page gives it", async () => {
  for (const { scenario } of Object.values(claims).flat()) expect(await loadScenario(idOf(scenario))).toBe(scenario);
});
