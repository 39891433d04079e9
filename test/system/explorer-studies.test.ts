import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MEANINGS } from '../../src/charts/palette.ts';
import { button, cli, copied, enter, explore, PATIENCE, reaches, useBrowser } from './exploring.ts';

const visit = useBrowser();
let server: Awaited<ReturnType<typeof explore>>;
beforeAll(async () => {
  server = await explore();
});
afterAll(() => server.stop());

const open = (address: string, options = {}) => visit(`${server.url}#${address}`, options);
const json = (command: string) => JSON.parse(cli(`${command} --workers 1 --json`).stdout);
const series = (page: Page) => page.getByRole('region', { name: 'Series' });
const studies = (page: Page) => page.getByRole('region', { name: 'Studies' });
const shown = async (page: Page) => (await page.getByRole('tooltip').locator('b').allInnerTexts()).map(Number);

/** The colours of a figure's lines or dots. */
const coloursIn = (figure: Locator, mark: 'line' | 'dot') =>
  figure
    .locator(`[aria-label=${mark}]`)
    .evaluateAll((marks, paint) => marks.map((one) => one.getAttribute(paint)), mark === 'line' ? 'stroke' : 'fill');

test('a forecast that defeats itself is drawn against the share that followed it, with no theory of settling', async () => {
  const page = await open('scenario=election&set.voters=1000&set.pull=-30&time=15', { hasTouch: true });
  await reaches(page, 15);
  const { values } = JSON.parse(cli('run election --set voters=1000 --set pull=-30 --until 15 --json').stdout).series
    .share;
  const plot = series(page).locator('.plot');
  expect(await plot.count()).toBe(1);
  expect(await series(page).innerText()).not.toMatch(/theory|settle/i);

  // The middle of the axis lies beyond the time reached, so the nearest values are the latest.
  await plot.tap();
  await expect.poll(() => shown(page), PATIENCE).toEqual([values[14], values[13]]);
  expect(Math.abs(values[14] - values[13])).toBeGreaterThan(0.4);
  await page.getByRole('heading', { level: 1 }).tap();
  await page.getByRole('tooltip').waitFor({ state: 'detached' });
  await plot.hover({ position: { x: 5, y: 100 } });
  await expect.poll(() => shown(page), PATIENCE).toEqual([values[0]]);
});

test("theory is drawn only while the parameters are within its claim's range", async () => {
  const page = await open('scenario=mean-estimation&set.people=400&time=30');
  await series(page).getByText('Theory: retraining settles').waitFor();
  await page.evaluate(() => location.assign(`${location.hash}&set.sensitivity=1.1`));
  await series(page).getByText('Theory: retraining settles').waitFor({ state: 'detached' });
  await reaches(page, 30);
  expect(await series(page).innerText()).not.toMatch(/theory/i);
});

async function loadCounterexample(scenario: string, name: string) {
  const page = await open(`scenario=${scenario}&time=0&study=claims`);
  const claim = page.getByRole('listitem').filter({ hasText: name }).first();
  await claim.getByRole('button', { name: 'Check' }).click();
  await button(page, 'Load the counterexample').click();
  // The address alone must hold it.
  const other = await visit(await copied(page, 'Copy link'));
  await other.getByRole('heading', { name: 'A counterexample to the claim' }).filter({ hasText: name }).waitFor();
  return other;
}

test('a link to a counterexample names its claim and draws the expected value, until the run is changed', async () => {
  const page = await loadCounterexample('mean-estimation', 'even if they notice at once');
  const expected = series(page).locator('svg').getByText('the claim expects', { exact: true });
  await expected.waitFor();
  await series(page).locator('.plot').first().hover();
  await page.getByRole('tooltip').getByText('the claim expects 0.3333').waitFor();

  await enter(page, 'until', '10');
  await expected.waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'Return to the case' }).click();
  await expected.waitFor();
});

test('a counterexample to optimality draws the better rival', async () => {
  const page = await loadCounterexample('biased-coin', 'the stable model has the least performative risk');
  // At a bias of 0.15 and a sensitivity of 0.35, the stable model is 0.15 / 0.65, and the best is 0.15 / 0.3.
  const [, rival, own] = /better rival is the model ([\d.]+), in place of ([\d.]*\d)/.exec(
    await page.locator('main').innerText(),
  );
  expect([Number(rival), Number(own)]).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.15 / 0.65, 3)]);
  await series(page).getByText('the rival').first().waitFor();
});

test('every study of a fork shows both futures, each in its own colour', async () => {
  const fork =
    'scenario=mean-estimation&set.people=20&set.noise=0&set.mean=1&until=16&time=16&fork=0&change.sensitivity=0.2';
  const page = await open(`${fork}&across=mean%3D1:2&up=start%3D0:0&vary=mean%3D1:2`);
  const futures = ['as it was', 'what if'].map((name) => studies(page).getByRole('group', { name }));
  const both = [MEANINGS.actual, MEANINGS.whatIf];
  await expect.poll(() => coloursIn(studies(page), 'dot'), PATIENCE).toEqual(both);

  await button(page, 'Response and risk').click();
  for (const [index, sensitivity] of [0.6, 0.2].entries()) {
    const stable = futures[index]
      .getByRole('row', { name: /^stable/ })
      .getByRole('cell')
      .first();
    expect(Number(await stable.innerText())).toBeCloseTo(1 / (1 - sensitivity), 3);
    await futures[index].getByText('Exact retraining settles').waitFor();
    const [response, risk] = [0, 1].map((at) => futures[index].getByRole('figure').nth(at));
    await expect.poll(() => coloursIn(response, 'dot'), PATIENCE).toEqual([MEANINGS.stable]);
    await expect.poll(() => coloursIn(risk, 'dot'), PATIENCE).toEqual([MEANINGS.stable, MEANINGS.optimal]);
    expect(await coloursIn(response, 'line')).toContain(both[index]);
    expect(await coloursIn(response, 'line')).not.toContain(both[1 - index]);
  }

  await button(page, 'Phase diagram').click();
  await futures[0].getByText('runs from 2.5 to 5.').waitFor();
  await futures[1].getByText('runs from 1.25 to 2.5.').waitFor();

  await button(page, 'Over seeds').click();
  await studies(page)
    .getByText(/lowers the final .*the difference is -1\.249/)
    .waitFor();
  await expect.poll(() => coloursIn(studies(page), 'line'), PATIENCE).toEqual(both);

  await button(page, 'What drives it').click();
  for (const [index, future] of futures.entries()) {
    await expect.poll(() => coloursIn(future, 'dot'), PATIENCE).toEqual([MEANINGS.neutral, both[index]]);
  }
});

test("a phase diagram's key has its cells' colours, and each cell has a value or is marked as diverged", async () => {
  const axes = 'across=sensitivity%3D-2:2&up=mean%3D1:100';
  const page = await open(`scenario=mean-estimation&set.people=2&set.noise=0&time=0&study=phase&${axes}`);
  const cells = page.locator('[aria-label=cell] rect');
  await expect.poll(() => cells.count(), PATIENCE).toBe(17 * 17);
  const fillsOf = (marks: Locator) => marks.evaluateAll((all) => all.map((one) => one.getAttribute('fill')));
  const key = await fillsOf(studies(page).locator('svg > g:last-child rect'));
  const channels = (colour: string) => colour.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16));
  const isAlike = (a: string, b: string) => channels(a).every((level, at) => Math.abs(level - channels(b)[at]) < 8);
  const shades = (await fillsOf(cells)).filter((fill) => fill !== MEANINGS.broken);
  expect(new Set(shades).size).toBeGreaterThan(30);
  expect(shades.filter((shade) => !key.some((step) => isAlike(shade, step)))).toEqual([]);

  const diverged = page.locator(`[aria-label=cell] rect[fill="${MEANINGS.broken}"]`);
  // At least the three columns at either end, where the model grows by half or more each round.
  expect(await diverged.count()).toBeGreaterThanOrEqual(6 * 17);
  await diverged.first().hover();
  await page.getByRole('tooltip').getByText('diverged: it reached').waitFor();
  await page.locator('[aria-label=cell] rect[fill="#440154"]').first().hover();
  const lowest = page.getByRole('tooltip').locator('b').filter({ hasNotText: 'diverged' });
  const [sensitivity, mean] = (await page.getByRole('tooltip').locator('strong').innerText())
    .match(/-?[\d.]*\d/g)
    .map(Number);
  const final = (mean * (1 - sensitivity ** 30)) / (1 - sensitivity);
  expect(Number.parseFloat(await lowest.innerText()) / final).toBeCloseTo(1, 2);
});

test('the Sobol indices are those of the command', async () => {
  const page = await open('scenario=mean-estimation&set.people=5&time=0&study=sobol&vary=mean%3D1:9;start%3D0:1');
  await studies(page).getByText('matters most').waitFor();
  const command = 'sobol mean-estimation --set people=5 --vary mean=1:9 --vary start=0:1 --measure model --samples 64';
  const { low, high } = json(command).indices.mean.total;
  expect(await studies(page).innerText()).toContain(
    `${Math.floor(100 * low)}% to ${Math.min(100, Math.ceil(100 * high))}%`,
  );
});
