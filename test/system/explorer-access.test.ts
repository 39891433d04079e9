import axe from 'axe-core';
import type { Page } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { enter, findBrowser, go, json, LAPTOP, PATIENCE, PHONE, reaches, useBrowser, useGallery } from './exploring.ts';

const visit = useBrowser();
const urlOf = useGallery();

/** Each width is audited in one of the two colour schemes. */
async function audit(page: Page, what: string, part = 'html') {
  for (const [{ viewport }, colorScheme] of [
    [PHONE, 'dark'],
    [LAPTOP, 'light'],
  ] as const) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (within) => window.axe.run(within, { resultTypes: ['violations'] }),
      part,
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html }) => `${id}: ${html.slice(0, 150)}`),
    );
    expect.soft(found, `${what}, ${viewport.width} wide`).toEqual([]);
  }
}

test('axe-core finds no fault in the gallery, a scenario, a fork, any study or an error', async () => {
  const page = await visit(urlOf());
  await page.evaluate(axe.source);
  await page.locator('.sketch polyline').first().waitFor();
  await audit(page, 'the gallery');

  await go(page, 'scenario=lending&set.borrowers=200&time=5&agent=3');
  await reaches(page, 5);
  await page.locator('.diagram svg').waitFor();
  await page.locator('details').evaluateAll((all) => all.map((details) => (details.open = true)));
  await audit(page, 'a scenario');

  await go(
    page,
    'scenario=mean-estimation&set.people=10&until=4&time=4&fork=2&deploy=[40]&change.sensitivity=0&agent=3',
  );
  await reaches(page, 4);
  await page.getByRole('checkbox', { name: 'Hold it' }).waitFor();
  await page.locator('.diagram svg').waitFor();
  await audit(page, 'a fork');
  const studies = page.getByRole('region', { name: 'Studies' });
  const tabs = await studies.locator('.tabs button').all();
  expect(tabs.length).toBeGreaterThanOrEqual(4);
  for (const tab of tabs) {
    await tab.click();
    await studies.locator('figure, li').first().waitFor();
    await audit(page, `a fork, under ${await tab.innerText()}`, '.studies');
  }

  await enter(page, 'seed', 'x');
  await page.locator('[aria-invalid=true]').waitFor();
  await audit(page, 'an error');
});

/** Beyond Puppeteer's own preferences. With no name resolved, nothing can reach another host. */
const OFFLINE = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
};

test('Firefox plays a run, forks it and checks a claim', async () => {
  // Playwright needs a patched Firefox. Puppeteer drives a stock one, over WebDriver BiDi.
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findBrowser('FIREFOX', 'firefox-esr', 'firefox'),
    extraPrefsFirefox: OFFLINE,
    defaultViewport: LAPTOP.viewport,
    ...PATIENCE,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE.timeout);
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const texts = (selector: string, property = 'textContent') =>
    page.$$eval(selector, (all, name) => all.map((element) => element[name]), property);
  const ends = () =>
    expect.poll(() => texts('main:has([aria-busy=false]) [data-testid=clock]'), PATIENCE).toEqual(['6']);

  await page.goto(urlOf('scenario=mean-estimation&set.people=100&until=6&speed=8&study=claims'));
  await ends();
  await page.locator('button.fork').click();
  await page.locator('.what-if .control [type=text]').fill('0');
  await page.keyboard.press('Enter');
  const { baseline, changed } = json(
    'compare mean-estimation --set people=100 --until 6 --change sensitivity=0 --at 3 --replicates 2 --workers 1',
  );
  await expect
    .poll(async () => (await texts('.series data', 'value')).slice(0, 2).map(Number), PATIENCE)
    .toEqual([baseline, changed].map(({ summary }) => expect.closeTo(summary.model[0], 9)));

  await page.locator('.claims li:has(.tag) button:nth-last-of-type(2)').click();
  await expect.poll(() => texts('.claims .passed'), PATIENCE).toEqual([expect.stringContaining('refuted')]);
  // On loading, stdlib tries `eval` to detect generators. It does without, but Firefox logs the refusal.
  expect(errors.filter((error) => !String(error).includes('blocked a JavaScript eval'))).toEqual([]);
});
