import { expect, test } from 'vitest';
import { formatTime } from '../../src/charts/text.ts';
import {
  button,
  copied,
  downloaded,
  enter,
  json,
  latest,
  PATIENCE,
  reaches,
  useBrowser,
  useGallery,
} from './exploring.ts';

const visit = useBrowser();
const urlOf = useGallery();
const open = (address: string, options = {}) => visit(urlOf(address), options);

test('every scenario opens from the gallery, plays, and fits a phone', { timeout: 1_200_000 }, async () => {
  const page = await visit(urlOf(), { viewport: { width: 390, height: 800 }, reducedMotion: 'reduce' });
  const { scenarios } = json('list');
  await expect.poll(() => page.locator('.shelf a').count(), PATIENCE).toBe(scenarios.length);
  const cards = await page
    .locator('.shelf a')
    .evaluateAll((links) => links.map((link) => [link.hash, link.textContent]));
  for (const { name, about } of scenarios) {
    const [hash, text] = cards.find(([hash]) => hash === `#scenario=${name}`);
    expect(text).toContain(about);
    await page.evaluate((next) => location.assign(next), hash);
    await page.getByRole('heading', { name: about }).waitFor();
    await page.locator('[data-testid=clock]:text-matches("[1-9]"), [role=alert]').first().waitFor();
    await page.locator('.series figure, [role=alert]').first().waitFor();
    expect(await page.getByRole('alert').allInnerTexts(), name).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(390);
  }
});

test('a slider changes the outcome, and the numbers are those of the copied command', async () => {
  const page = await open('scenario=mean-estimation&time=30&seed=7');
  await reaches(page, 30);
  const before = await latest(page, 'model');
  expect(await page.getByRole('figure', { name: 'published estimate', exact: true }).innerText()).toContain('theory');

  await page.getByRole('slider', { name: 'sensitivity' }).press('ArrowLeft');
  await expect.poll(() => latest(page, 'model'), PATIENCE).not.toEqual(before);
  const command = await copied(page, 'Copy command');
  expect(command).toBe('npx performative run mean-estimation --set sensitivity=0.55 --seed 7');
  const { series, summary } = json(command);
  expect((await latest(page, 'model'))[0]).toBeCloseTo(summary.model[0], 9);

  const rows = (await downloaded(page, 'Download CSV')).trim().split('\n').slice(1);
  expect(rows.map((row) => Number(row.split(',')[3]))).toEqual(series.model.values.map(([x]) => expect.closeTo(x, 9)));
  expect(await downloaded(page, 'Download published estimate as SVG')).toMatch(/^<svg [^>]*xmlns=.*>time</s);
});

test('stepping, scrubbing back and playing all show the same run', async () => {
  const page = await open('scenario=election&set.voters=1000&until=10&time=2&speed=8');
  const { values } = json('run election --set voters=1000 --until 10').series.share;
  const shows = async (time: number) => {
    await reaches(page, time);
    expect(await latest(page, 'share')).toEqual([values[time - 1]]);
  };
  await shows(2);
  await button(page, 'Step').click();
  await shows(3);
  await button(page, 'Play').click();
  await shows(10);
  await button(page, 'Play').waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('0.5');
  await shows(5);
  await page.keyboard.press(',');
  await shows(4);
});

test('a fork shows both futures and who was affected, as compare does, and a link reproduces it', async () => {
  const page = await open('scenario=election&set.voters=1000&until=20&time=8&speed=8');
  await reaches(page, 8);
  await button(page, 'What if?').click();
  await page.getByRole('region', { name: 'What if?' }).getByRole('combobox').selectOption('private');
  await reaches(page, 20);
  const futures = await latest(page, 'share');
  const { baseline, changed } = json(`${await copied(page, 'Copy command')} --replicates 2 --workers 1`);
  expect(futures).toEqual([baseline.summary.share, changed.summary.share]);
  // Without the bandwagon, voters only ever leave A.
  const affected = `${Math.round(1000 * (futures[0] - futures[1]))} of 1,000 voters differ`;
  expect(await page.getByRole('region', { name: 'Who was affected' }).innerText()).toContain(affected);

  await page.getByRole('combobox', { name: 'as', exact: true }).selectOption('scatter');
  const other = await visit(await copied(page, 'Copy link'));
  await reaches(other, 20);
  await reaches(page, 20);
  expect(await other.locator('.live').innerText()).toBe(await page.locator('.live').innerText());
  expect(await other.getByRole('combobox', { name: 'as', exact: true }).inputValue()).toBe('scatter');
});

test("a click or a key opens an agent's biography, which is the command line's", async () => {
  const page = await open('scenario=election&set.voters=300&set.peerPull=2&until=10&time=10');
  await reaches(page, 10);
  expect(await page.getByRole('combobox', { name: 'as', exact: true }).inputValue()).toBe('network');
  const biography = page.getByRole('region', { name: 'Biography' });
  await page.locator('canvas').press('ArrowRight');
  await biography.waitFor();
  await page.keyboard.press('Escape');
  await biography.waitFor({ state: 'detached' });

  await page.getByRole('combobox', { name: 'as', exact: true }).selectOption('histogram');
  await reaches(page, 10);
  await expect
    .poll(
      () =>
        page
          .locator('canvas')
          .click()
          .then(() => biography.count()),
      PATIENCE,
    )
    .toBe(1);
  await reaches(page, 10);
  const [, id] = (await biography.getByRole('heading').innerText()).split('#');
  const [{ entries }] = json(
    `run election --set voters=300 --set peerPull=2 --until 10 --follow voters:${id}`,
  ).biographies;
  const times = (await biography.locator('time').allInnerTexts()).map(Number).reverse();
  expect(times).toEqual(entries.map(({ time }) => Number(formatTime(time))));
});

test('the risk curve marks the points that analyze finds', async () => {
  const page = await open('scenario=biased-coin&time=5&study=risk');
  const { stable, optimal } = json('analyze biased-coin');
  await page.getByRole('figure', { name: 'response curve' }).getByText('this run').waitFor();
  await page.getByRole('figure', { name: 'performative risk' }).getByText('optimal').waitFor();
  const models = await page.getByRole('table', { name: 'Equilibria' }).locator('td:nth-child(2)').allInnerTexts();
  expect(models.map(Number)).toEqual([...stable, optimal].map(({ model }) => expect.closeTo(model[0], 3)));
});

test('a phase diagram fills in, and a cell leads to its run', async () => {
  const page = await open(
    'scenario=mean-estimation&set.people=20&time=30&study=phase&across=sensitivity%3D-0.5:0.5&up=mean%3D1:3',
  );
  const cells = page.locator('[aria-label=cell] rect');
  await expect.poll(() => cells.count(), PATIENCE).toBe(17 * 17);
  await page.locator('[aria-label=cell] rect[fill="#fde725"]').click();
  expect(await copied(page, 'Copy command')).toContain('--set mean=3 --set sensitivity=0.5');
});

test('a refuted claim loads its counterexample with one click', async () => {
  const page = await open('scenario=mean-estimation&time=0&study=claims');
  const claim = page.getByRole('listitem').filter({ hasText: 'even if nobody notices' }).first();
  await claim.getByRole('button', { name: 'Check' }).click();
  await claim.getByText('refuted, as it should be').waitFor();
  const [, replay] = /replay +(.*)/.exec(await claim.innerText());
  await button(page, 'Load the counterexample').click();
  await reaches(page, 24);
  expect(await copied(page, 'Copy command')).toBe(replay);

  await button(page, 'Watch a case').first().click();
  await page
    .getByRole('figure', { name: 'published estimate', exact: true })
    .getByText('theory', { exact: true })
    .waitFor();
});

test('a bad value in an address is named, and can be corrected', async () => {
  const page = await open('scenario=election&time=1&set.pull=%3Cimg%20src%3Dx%3E');
  await page.getByRole('alert').getByText('pull must be a number, but is "<img src=x>"').waitFor();
  await enter(page, 'pull', '2');
  await reaches(page, 1);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('100,000 agents play, and the page still answers', async () => {
  const page = await open('scenario=election&set.voters=100000');
  await page.getByRole('heading', { name: '100,000 voters' }).waitFor();
  await page.locator('figure data').first().waitFor();
  await button(page, 'Pause').click();
  await button(page, 'Play').waitFor();
});
