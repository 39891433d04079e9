import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  button,
  copied,
  enter,
  go,
  isInSight,
  json,
  latest,
  PATIENCE,
  PHONE,
  reaches,
  useBrowser,
  useGallery,
} from './exploring.ts';

const visit = useBrowser();
const urlOf = useGallery();
const open = (address: string, options = {}) => visit(urlOf(address), options);

const ELECTION = 'scenario=election&set.voters=300';
const ESTIMATION = 'scenario=mean-estimation&set.people=50';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const whatIf = (page: Page) => page.getByRole('region', { name: 'What if?' });
const marked = (page: Page) =>
  page.locator('[aria-invalid=true]').evaluateAll((boxes) => boxes.map(({ value }) => value));

async function refuses(page: Page, message: string, value: string) {
  await page.getByRole('alert').getByText(message).waitFor();
  await expect.poll(() => marked(page), PATIENCE).toEqual([value]);
}

/** The page's two futures are those of the command that it copies. */
async function comparesAlike(page: Page, series: string) {
  const command = await copied(page, 'Copy command');
  const { baseline, changed } = json(`${command} --replicates 2 --workers 1`);
  const futures = [baseline, changed].map(({ summary }) => expect.closeTo(Number(summary[series]), 9));
  expect(await latest(page, series)).toEqual(futures);
  return command;
}

test('the clock and the copied command give the very moment on show', async () => {
  const page = await open(`${ELECTION}&time=14.96`);
  await reaches(page, 14.96);
  await page.getByText('passed by time 14.96').waitFor();
  const command = await copied(page, 'Copy command');
  expect(command).toBe('npx performative run election --set voters=300 --seed 1 --until 14.96');
  expect(await latest(page, 'share')).toEqual([json(command).summary.share]);

  await go(page, `${ELECTION}&time=9.9999&fork=10&change.forecaster=private`);
  await reaches(page, 9.9999);
  expect(await copied(page, 'Copy command')).toMatch(/ run .* --until 9.9999$/);
  await go(page, `${ELECTION}&time=13&fork=10&change.forecaster=private`);
  await reaches(page, 13);
  await comparesAlike(page, 'share');
});

test('a run that would not fit in the tab is refused, and the page goes on', async () => {
  const page = await open('scenario=credit&set.applicants=100000000');
  await refuses(page, 'applicants is too large for a browser', '100000000');
  expect(await copied(page, 'Copy command')).toContain('--set applicants=100000000');
  for (const [address, message, value] of [
    ['scenario=census&set.people=1e8', 'people is too large', '1e8'],
    [`${ELECTION}&fork=0&change.voters=1e12`, 'voters is too large', '1e12'],
    ['scenario=election&until=1e6&time=1e6', 'until can be at most', '1e6'],
  ]) {
    await go(page, address);
    await refuses(page, message, value);
  }
  await go(page, 'scenario=crowd-estimates&set.crowds=20000&set.size=20000');
  await page.getByRole('alert').getByText('crowds or size is too large').waitFor();
  await go(page, `${ELECTION}&time=1`);
  await reaches(page, 1);
});

test('numbers are read as people write them, or the page says how they were read', async () => {
  const page = await open('scenario=bonus&set.employees=50&time=2');
  await enter(page, 'costs', '1,5');
  await page.getByText('Read as 2 numbers: 1 and 5').waitFor();
  await enter(page, 'costs', '1,05');
  await refuses(page, 'Commas go only between them', '1,05');

  await go(page, `${ELECTION}&time=5`);
  await enter(page, 'pull', '−30');
  expect(await copied(page, 'Copy command')).toContain('--set pull=-30');
  await enter(page, 'until', '0');
  await reaches(page, 0);
  expect(await page.getByRole('alert').count()).toBe(0);
  await enter(page, 'until', '20');
  await reaches(page, 5);
});

test('on a phone, a bad value is marked, and its message is in sight', async () => {
  const page = await open(`${ELECTION}&time=1`, PHONE);
  for (const [name, bad, message, good] of [
    ['window', '2.5', 'must be a whole number', '5'],
    ['turnout', '7', 'turnout must be from', '1'],
    ['seed', 'x', 'seed must be a whole number', '1'],
  ]) {
    await reaches(page, 1);
    const input = page.getByRole('textbox', { name: new RegExp(`${name}$`) });
    await input.fill(bad);
    await input.press('Enter');
    await refuses(page, message, bad);
    expect(await isInSight(page.getByRole('alert'), 30), name).toBe(true);
    await input.fill(good);
    await input.press('Enter');
  }
});

test('another learner in the other future runs with the settings that it shows', async () => {
  const page = await open(`${ESTIMATION}&set.learner=gradient&set.learner.step=0.05&until=5&time=5&fork=0`);
  const step = whatIf(page).getByRole('textbox', { name: /step$/ });
  expect(await step.inputValue()).toBe('0.05');
  await whatIf(page).getByRole('combobox', { name: 'learner', exact: true }).selectOption('proximal');
  const proximal = 'run mean-estimation --set people=50 --until 5 --set learner=proximal';
  const runsAsShown = async () => {
    const { summary } = json(`${proximal} --set learner.step=${await step.inputValue()}`);
    await expect.poll(async () => (await latest(page, 'model'))[1], PATIENCE).toBeCloseTo(summary.model[0], 9);
  };
  await expect.poll(() => step.inputValue(), PATIENCE).not.toBe('0.05');
  await runsAsShown();
  await step.fill('0.05');
  await step.press('Enter');
  await runsAsShown();
});

test('nothing that was chosen is dropped without a word', async () => {
  const page = await open(
    `${ESTIMATION}&set.learner=gradient&set.learner.step=0.05&seed=4&time=3&fork=0&change.mean=2&study=claims`,
  );
  await enter(page, 'from time', '2');
  await refuses(page, 'mean is not a lever', '2');
  await enter(page, 'from time', '0');
  await reaches(page, 3);

  const parameters = page.getByRole('region', { name: 'Parameters' });
  await parameters.getByRole('combobox', { name: 'learner', exact: true }).selectOption('retrain');
  await page.getByRole('status').getByText('No longer set: learner.step = 0.05').waitFor();
  await button(page, 'Undo').click();
  await page.waitForURL(/set.learner=gradient&set.learner.step=0.05/);

  const claim = page.getByRole('listitem').filter({ hasText: 'even if nobody notices' }).first();
  await claim.getByRole('button', { name: 'Check' }).click();
  await claim.getByText('refuted, as it should be').waitFor();
  await button(page, 'Cobweb').click();
  await button(page, 'Claims').click();
  await page.getByRole('navigation', { name: 'Things to try' }).getByRole('link').nth(1).click();
  await page.getByRole('status').getByText('No longer set: people = 50').waitFor();
  expect(await claim.innerText()).toContain('refuted, as it should be');
  expect(await copied(page, 'Copy link')).toMatch(/seed=4&fork=0&change.mean=2&study=claims/);
});

test('a view is the same, whatever was visited before it', async () => {
  // The pilot run of so many people stops early, so the later reports lie outside the range that it saw.
  const address = 'scenario=mean-estimation&set.people=20000&set.sensitivity=1.5&until=12&colour=report';
  const page = await open(`${address}&time=2`, { reducedMotion: 'reduce' });
  const picture = async (time: number) => {
    await reaches(page, time);
    return [
      await page.locator('.live').textContent(),
      await page.locator('canvas').evaluate((canvas) => canvas.toDataURL()),
    ];
  };
  const first = await picture(2);
  await go(page, `${address}&time=12`);
  expect(await picture(12)).not.toEqual(first);
  await go(page, `${address}&time=2`);
  await expect.poll(() => picture(2), PATIENCE).toEqual(first);
});

test('a model is deployed by hand, as compare deploys it', async () => {
  const page = await open(`${ESTIMATION}&until=12&time=10&speed=8`);
  await reaches(page, 10);
  await button(page, 'What if?').click();
  await button(page, 'Deploy a model by hand').click();
  const model = page.getByRole('group', { name: 'Deploy a model' }).getByRole('textbox');
  expect(Number(await model.inputValue())).toBeCloseTo((await latest(page, 'model'))[0], 1);
  await model.fill('lots');
  await model.press('Enter');
  await refuses(page, 'cannot deploy this model', 'lots');
  await model.fill('−40');
  await model.press('Enter');
  await reaches(page, 12);
  expect(await comparesAlike(page, 'model')).toContain("--deploy '[-40]' --at 10");
  await page.getByRole('checkbox', { name: 'Hold it' }).check();
  await expect.poll(async () => (await latest(page, 'model'))[1], PATIENCE).toBe(-40);
  await comparesAlike(page, 'model');

  await go(page, 'scenario=pricing-game&set.riders=50&until=4&time=4&fork=2');
  await button(page, 'Deploy a model by hand').click();
  await page.getByRole('combobox', { name: 'platform' }).selectOption({ index: 1 });
  await model.fill('3');
  await model.press('Enter');
  expect(await copied(page, 'Copy command')).toMatch(/--deploy '\[3\]' --platform .*2'? --at 2$/);
  await page.locator('data.changed').first().waitFor();
});

test('links from version 0.1.0 open the same runs and views', async () => {
  const agents = 'population=voters&layout=scatter&x=lean&y=id&colour=forA&agent=7';
  const page = await open(
    `${ELECTION}&set.pull=-30&seed=3&until=9&fork=4&change.forecaster=private&time=9&${agents}&speed=2&study=cobweb&series=share`,
  );
  await reaches(page, 9);
  expect(await comparesAlike(page, 'share')).toBe(
    'npx performative compare election --set voters=300 --set pull=-30 --seed 3 --until 9 --change forecaster=private --at 4',
  );
  const chosen = await page.locator('select').evaluateAll((selects) => selects.map(({ value }) => value));
  expect(chosen).toEqual(expect.arrayContaining(['scatter', 'lean', 'id', 'forA', '2', 'share']));
  expect(await page.getByRole('region', { name: 'Biography' }).getByRole('heading').first().innerText()).toMatch(
    /\b7$/,
  );

  const interventions = encodeURIComponent('[{"at":1,"set":{"bonus":2}}]');
  await go(
    page,
    `scenario=bonus&set.costs=1%2C4&set.employees=20&until=2&time=2&interventions=${interventions}&study=phase&measure=swing&across=talent%3D0:1&up=start%3D0:2`,
  );
  await reaches(page, 2);
  expect(await copied(page, 'Copy command')).toMatch(/costs=1,4 .* --intervene '{"at":1,"set":{"bonus":2}}'$/);
  expect(await page.getByRole('combobox', { name: 'shade by' }).inputValue()).toBe('swing');
  expect(await box(page, 'to').last().inputValue()).toBe('2');
});

test('the guided path leads through five scenarios, and back to the gallery', async () => {
  const page = await open('gallery');
  const path = page.getByRole('list', { name: 'Guided path' });
  await path.getByRole('link').first().click();
  for (const scenario of ['election', 'mean-estimation', 'biased-coin', 'credit', 'signal-planting']) {
    await page.getByRole('navigation', { name: 'Breadcrumbs' }).getByText(scenario).waitFor();
    await page.getByRole('navigation', { name: 'Guided path' }).getByRole('link').click();
  }
  await path.waitFor();
});

test('on a phone, a link to a suggestion shows its name and two charts', async () => {
  const page = await open('scenario=house-prices&set.anchoring=1&time=3', PHONE);
  await reaches(page, 3);
  await expect.poll(() => isInSight(page.getByRole('link', { name: 'Everybody believes it' })), PATIENCE).toBe(true);
  await expect.poll(() => isInSight(page.getByRole('figure', { name: 'true error' }), 170), PATIENCE).toBe(true);
});

test('on a phone, the first series is on the first screen, and a biography opens in sight', async () => {
  const page = await open(`${ELECTION}&time=5`, PHONE);
  for (const address of ['scenario=lending&set.borrowers=200&time=5', `${ELECTION}&time=5`]) {
    await go(page, address);
    await reaches(page, 5);
    await expect.poll(() => isInSight(page.locator('.series figure').first(), 200), PATIENCE).toBe(true);
  }
  const biography = page.getByRole('region', { name: 'Biography' });
  const tap = () =>
    page
      .locator('canvas')
      .tap()
      .then(() => biography.count());
  await expect.poll(tap, PATIENCE).toBe(1);
  await expect.poll(() => isInSight(biography, 120), PATIENCE).toBe(true);
});
