import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, ROOT, writeFiles } from '../folder.ts';
import { button, cli, copied, enter, explore, latest, PATIENCE, reaches, useBrowser } from './exploring.ts';

const visit = useBrowser();

/** `reaction` is on line 9. The series passes through an rxjs timer, which works only with one copy of rxjs. */
const mine = (reaction = 'cell.size += step') => `import { param, scenario } from 'performative';
import { delay, map } from 'rxjs';
export default scenario({
  name: 'mine', about: '</script><img src=x> & more', until: 4,
  params: { step: param.real(1), data: param.table() },
  setup(world, { step, data }) {
    const cells = world.population('<b>cells', data?.size ?? 10, () => ({ size: 0 }));
    cells.on(world.every(1), (cell) => {
      ${reaction};
    });
    world.record('total', world.every(1).pipe(map(() => cells.sum((cell) => cell.size)), delay(0.5)));
  },
});
`;

async function serving(args: string, files: Record<string, string | Buffer>) {
  const folder = folderWith(files);
  const { url, stop } = await explore(args, folder);
  onTestFinished(async () => expect(await stop()).toEqual([0, null]));
  return { folder, url };
}

const totalBecomes = (page, total: number) => expect.poll(() => latest(page, 'total'), PATIENCE).toEqual([total]);
const alerts = (page, text: string) => page.getByRole('alert').getByText(text).waitFor();

test("a user's file gets a page that follows each save, mistakes included", async () => {
  const { folder, url } = await serving('mine.ts --set step=2', { 'mine.ts': mine() });
  const page = await visit(url);
  await page.getByRole('slider', { name: 'timeline' }).waitFor();
  await page.getByRole('heading', { name: '10 <b>cells' }).waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('1');
  await totalBecomes(page, 60);
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('</script><img src=x> & more');

  const save = (source: string) => writeFiles(folder, { 'mine.ts': source });
  save(mine('cell.size +='));
  await alerts(page, 'mine.ts:9:19: Unexpected ";"');
  save(mine('cell.limb.grow()'));
  await alerts(page, 'at mine.ts:9');
  save(`${mine()}throw new Error('not yet');`);
  await alerts(page, 'not yet at mine.ts:14');
  save(`import { readFileSync } from 'node:fs'; readFileSync;${mine()}`);
  await alerts(page, '"node:fs" needs Node');
  save(mine('cell.size += 10 * step'));
  await totalBecomes(page, 600);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a view survives a shorter run, a renamed parameter or scenario, and a narrower range', async () => {
  const { folder, url } = await serving('mine.ts', { 'mine.ts': mine() });
  const page = await visit(`${url}#scenario=mine&time=4&set.step=2&seed=5`);
  await totalBecomes(page, 60);
  let source = mine();
  const edit = (from: string, to: string) => {
    source = source.replaceAll(from, to);
    writeFiles(folder, { 'mine.ts': source });
  };
  edit('until: 4', 'until: 3');
  await totalBecomes(page, 40);
  edit("name: 'mine'", "name: 'ours'");
  await page.waitForURL(/scenario=ours.*set.step=2&seed=5/);
  edit('step', 'stride');
  await totalBecomes(page, 20);
  await page.getByRole('status').getByText('step was reset').waitFor();
  await enter(page, 'stride', '3');
  await totalBecomes(page, 60);
  edit('real(1)', 'real(1, { max: 2 })');
  await totalBecomes(page, 20);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a population that is too large from the start, or grows so, is refused', async () => {
  const { folder, url } = await serving('mine.ts', { 'mine.ts': mine() });
  const page = await visit(`${url}#scenario=mine&time=4`);
  writeFiles(folder, { 'mine.ts': mine().replace('?? 10', '?? 1e8') });
  await alerts(page, '100,000,000 <b>cells do not fit in memory');
  const breeding = mine('for (let born = 0; born < 30; born++) cells.add()');
  writeFiles(folder, { 'mine.ts': breeding.replace('size: 0', 'size: 0, genes: new Uint8Array(200_000)') });
  await alerts(page, 'do not fit in memory: at about 200');
});

test('a suggestion keeps the table, its columns and the seed', async () => {
  const suggesting = mine()
    .replace('until: 4,', "until: 4, suggestions: { '--set step=5': 'leaps' },")
    .replace('data: param.table()', "data: param.table(), column: param.text('x')");
  const { url } = await serving('mine.ts --set data=a.csv --set data.header=v --set column=v --seed 3', {
    'mine.ts': suggesting,
    'a.csv': '1\n2\n',
  });
  const page = await visit(url);
  await page.getByRole('link', { name: 'leaps' }).click();
  await page.locator('[aria-current=true]').getByText('leaps').waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('1');
  await totalBecomes(page, 30);
  expect(await copied(page, 'Copy command')).toBe(
    'npx performative run mine.ts --set step=5 --set data=a.csv --set data.header=v --set column=v --seed 3',
  );
});

test('a file that is broken from the start is served all the same', async () => {
  const { folder, url } = await serving('mine.ts', { 'mine.ts': mine('(') });
  const page = await visit(url);
  await alerts(page, 'mine.ts:9');
  writeFiles(folder, { 'mine.ts': mine() });
  await page.getByRole('link', { name: 'mine' }).click();
  await page.locator('canvas').waitFor();
});

test('a stuck run can be stopped, and the next one runs', async () => {
  const { url } = await serving('mine.ts', { 'mine.ts': mine('while (step > 1); cell.size += step') });
  const page = await visit(`${url}#scenario=mine&time=4`);
  await totalBecomes(page, 30);
  await enter(page, 'step', '2');
  await button(page, 'Stop the run').click();
  await alerts(page, 'The run was stopped');
  await button(page, 'Play').click();
  await button(page, 'Stop the run').waitFor();
  // Stuck again, and this time a change of parameter is what ends it.
  await enter(page, 'step', '0.5');
  await page.locator('canvas').waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('1');
  await totalBecomes(page, 15);
});

test('a table comes from --set or from disk, and a link says when it lacks one', async () => {
  const { folder, url } = await serving('mine.ts --set data=a.csv', {
    'mine.ts': mine(),
    'a.csv': 'v\n1\n2\n',
    'b.csv': 'v\n1\n2\n3\n',
  });
  const page = await visit(url);
  await page.getByRole('heading', { name: '2 <b>cells' }).waitFor();
  await page.goto(`${url}#scenario=mine&time=4&set.data=b.csv`);
  await alerts(page, 'Choose the file b.csv for data');
  await page.locator('input[type=file]').setInputFiles(join(folder, 'b.csv'));
  await totalBecomes(page, 9);
});

test('the page reads gzip, xlsx and Parquet, and names a damaged file', async () => {
  const sample = (name: string) => readFileSync(join(ROOT, 'fixtures/tables', name));
  // Large parts of a workbook are unpacked in a further worker.
  const workbook = unzipSync(sample('loans.xlsx'));
  const sheet = 'xl/worksheets/sheet1.xml';
  workbook[sheet] = Buffer.concat([workbook[sheet], Buffer.alloc(1e6, ' ')]);
  const files = {
    'large.xlsx': Buffer.from(zipSync(workbook)),
    'snappy.parquet': sample('loans-snappy.parquet'),
    'zstd.parquet': sample('loans-zstd.parquet'),
  };
  const { folder, url } = await serving('mine.ts --set data=a.gz --set data.header=v', {
    'mine.ts': mine(),
    'a.gz': gzipSync('1\n2\n'),
    'cut.gz': gzipSync('1\n2\n').subarray(0, 15),
    ...files,
  });
  const page = await visit(url);
  await page.getByRole('heading', { name: '2 <b>cells' }).waitFor();
  for (const name of Object.keys(files)) {
    await page.locator('input[type=file]').setInputFiles(join(folder, 'cut.gz'));
    await alerts(page, 'cut.gz cannot be read as gzip');
    await page.locator('input[type=file]').setInputFiles(join(folder, name));
    await page.getByRole('alert').getByText('cut.gz').waitFor({ state: 'hidden' });
    await page.getByRole('heading', { name: '3 <b>cells' }).waitFor();
    expect(await page.getByRole('alert').getByText(name).count()).toBe(0);
  }
});

test("a learner of the user's own runs in the page", async () => {
  const learner = 'export default () => ({ observe() {}, update: () => [42] });';
  const { url } = await serving('mean-estimation --set learner=./fixed.ts --until 2', { 'fixed.ts': learner });
  const page = await visit(url);
  await page.locator('canvas').waitFor();
  await page.getByRole('slider', { name: 'timeline' }).fill('1');
  await reaches(page, 2);
  expect(await latest(page, 'model')).toEqual([42]);
});

test('the server answers only to its own name, and only with its page', async () => {
  const { url } = await serving('mine.ts', { 'mine.ts': mine() });
  const { port, hostname } = new URL(url);
  const status = async (path: string, host = `localhost:${port}`) => {
    const [response] = await once(get({ hostname, port, path, headers: { host }, agent: false }), 'response');
    response.destroy();
    return response.statusCode;
  };
  expect(hostname).toBe('127.0.0.1');
  expect(await status('/')).toBe(200);
  for (const path of ['/', '/payloads']) expect(await status(path, `localhost.example:${port}`)).toBe(403);
  for (const path of ['/mine.ts', '/../mine.ts', '/package.json']) expect(await status(path)).toBe(404);
  expect(cli(`explore --port ${port}`)).toMatchObject({ status: 2, stderr: expect.stringContaining('already in use') });
});

test('an exported site works from a folder of any file host, and from disk', async () => {
  const folder = folderWith({ 'site/notes.txt': 'mine' });
  expect(cli('explore election --set voters=500 --until 3 --export site', folder).status).toBe(0);
  expect(readdirSync(join(folder, 'site'))).toEqual(['index.html', 'notes.txt']);
  const path = join(folder, 'site/index.html');
  const host = createServer((_request, response) =>
    response.setHeader('Content-Type', 'text/html').end(readFileSync(path)),
  );
  await once(host.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void host.close());

  const { summary } = JSON.parse(cli('run election --set voters=500 --until 3 --json').stdout);
  for (const url of [`http://127.0.0.1:${host.address().port}/course/week-1/`, pathToFileURL(path).href]) {
    const page = await visit(url, { permissions: [] });
    await page.locator('canvas').waitFor();
    await page.getByRole('slider', { name: 'timeline' }).fill('1');
    await reaches(page, 3);
    expect(await latest(page, 'share')).toEqual([summary.share]);
  }
});

test('an export replaces only an earlier one, and publishes no table unless told to', () => {
  const folder = folderWith({
    'mine.ts': mine(),
    'drafts/mine.ts': mine(),
    'a.csv': 'v\n1\n',
    'blog/index.html': 'my blog',
  });
  expect(cli('explore mine.ts --export blog', folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('would be lost'),
  });
  expect(readFileSync(join(folder, 'blog/index.html'), 'utf8')).toBe('my blog');

  const withTable = 'explore mine.ts --set data=a.csv --export site';
  expect(cli(withTable, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('all of a.csv') });
  expect(existsSync(join(folder, 'site'))).toBe(false);
  expect(cli(`${withTable} --publish-tables`, folder).status).toBe(0);
  expect(cli('explore drafts/mine.ts --export site', folder).status).toBe(0);
  const page = readFileSync(join(folder, 'site/index.html'), 'utf8');
  for (const secret of ['a.csv', 'drafts/', folder]) expect(page.includes(secret), secret).toBe(false);
});
