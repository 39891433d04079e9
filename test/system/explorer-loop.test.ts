import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, writeFiles } from '../folder.ts';
import { cli, explore, PATIENCE, reaches, useBrowser } from './exploring.ts';

const visit = useBrowser();

async function serving(args = '', folder = folderWith({})) {
  const { url, stop } = await explore(args, folder);
  onTestFinished(async () => void (await stop()));
  return url;
}

const inWords = (page) => page.getByRole('list', { name: 'The loop in words' }).textContent();
const says = (page, text: string) => expect.poll(() => inWords(page), PATIENCE).toContain(text);
const source = (page) => page.getByRole('region', { name: 'Source' });

test("the election's loop counts its traffic, fits a phone, and opens when the forecast is private", async () => {
  const url = `${await serving()}#scenario=election&set.voters=200&until=10&time=3&agent=0`;
  const page = await visit(url, { viewport: { width: 375, height: 700 } });
  await says(page, 'To voters: through variables.');
  await says(page, 'To answers: 600 events.');
  await page.keyboard.press('.');
  await reaches(page, 4);
  await says(page, 'To answers: 800 events.');
  const drawing = page.getByRole('img', { name: 'A diagram of the loop' });
  expect(await drawing.textContent()).toContain('800samples');
  const { x, width } = await drawing.boundingBox();
  expect([x > 0, x + width < 375]).toEqual([true, true]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  expect(await source(page).locator('pre').textContent()).toBe(
    readFileSync('scenarios/forecasts/election/scenario.ts', 'utf8'),
  );
  expect(await page.getByRole('region', { name: 'Biography' }).innerText()).toMatch(
    /At 4 it saw a poll, and sent an answer \(for [AB]\)\./,
  );

  expect(await inWords(page)).not.toContain('its model reaches nobody');
  await page.goto(`${url}&set.forecaster=private`);
  await says(page, 'its model reaches nobody');
});

const mine = (reaction: string) => `import { meanLoss, platform, scenario } from 'performative';
import { size } from '../private-folder/settings.ts';
// </script><img src=x>
export default scenario({
  name: 'mine', until: 2,
  setup(world) {
    const [models, data] = [world.channel('models'), world.channel('<b>data')];
    world.population('people', size, () => ({})).on(models, () => ${reaction});
    platform(world, { models, data, start: [0], loss: meanLoss() });
  },
});
`;
const FILES = {
  'own-folder/mine.ts': mine('1'),
  'private-folder/settings.ts': "export const size = 3;\nexport const unused = 'a password';\n",
};

test('an author sees what is missing, and then the loop closing', async () => {
  const folder = folderWith(FILES);
  const page = await visit(`${await serving('own-folder/mine.ts', folder)}#scenario=mine&time=2`);
  await says(page, '<b>data; channel; nothing is sent to it.');
  await says(page, 'gets no samples');
  writeFiles(folder, { 'own-folder/mine.ts': mine('data.next(1)') });
  await says(page, 'To <b>data: 9 events.');
  await expect.poll(() => inWords(page), PATIENCE).not.toContain('gets no samples');
  expect(await source(page).locator('pre').textContent()).toBe(mine('data.next(1)'));
  await source(page).getByRole('combobox').selectOption('private-folder/settings.ts');
  await source(page).getByText('export const size = 3;').waitFor();
});

test('an export shows the named file alone, and no folder', async () => {
  const folder = folderWith(FILES);
  expect(cli('explore own-folder/mine.ts --export site', folder).status).toBe(0);
  const site = join(folder, 'site/index.html');
  const html = readFileSync(site, 'utf8');
  for (const secret of [folder, 'own-folder', 'private-folder', 'a password'])
    expect(html.includes(secret), secret).toBe(false);
  const page = await visit(pathToFileURL(site).href);
  expect(await source(page).locator('pre').textContent()).toBe(mine('1').replace('../private-folder', '.'));
});
