import { afterAll, beforeAll, expect, test } from 'vitest';
import { codeIn } from '../explorer/code-names.ts';
import { explore, latest, PATIENCE, reaches, useBrowser } from './exploring.ts';

// test/explorer/guides.test.ts checks every scenario's words. These check that the page shows them.

const visit = useBrowser();
let server: Awaited<ReturnType<typeof explore>>;
beforeAll(async () => {
  server = await explore();
});
afterAll(() => server.stop());

test.each([
  ['scenario=credit&set.applicants=200', ['intercept', 'repays', 'logistic regression']],
  ['scenario=pricing-game&set.riders=50', ['firm 2', 'own slope', 'Riders book']],
  ['scenario=lending&set.borrowers=300', ['mean credit score', 'minority', 'Liu et al.']],
])('%s is shown in words, story included', async (address, words) => {
  const page = await visit(`${server.url}#${address}&time=3`);
  await reaches(page, 3);
  await page.locator('.story summary').click();
  const text = (await page.locator('.masthead, .live, .inputs').allInnerTexts()).join('\n');
  expect(words.filter((word) => !text.includes(word))).toEqual([]);
  expect(codeIn(text)).toEqual([]);
});

test('the auction opens with the rollout beside the test, and a suggestion leaves that fork behind', async () => {
  const page = await visit(`${server.url}#scenario=ad-auction`);
  await page.getByRole('region', { name: 'What if?' }).waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('1');
  await reaches(page, 20);
  const [tested, rolledOut] = await latest(page, 'revenue');
  expect(rolledOut).toBeLessThan(tested - 1.5);
  expect(await page.locator('.look-for').innerText()).toContain('revenue falls');

  await page.getByRole('link', { name: 'A test between two markets' }).click();
  await expect.poll(() => page.locator('.look-for').innerText(), PATIENCE).toContain('foresees the loss');
  expect(await page.getByRole('region', { name: 'What if?' }).count()).toBe(0);
  expect(await page.locator('.bar').innerText()).not.toMatch(/drop|fork/i);
});
