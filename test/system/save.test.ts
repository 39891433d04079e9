import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser, parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { execute, MAIN, performative } from '../cli/performative.ts';
import { folderWith, scenarioSource } from '../folder.ts';

const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const pageIn = (folder) => parseHTML(read(folder, 'a.html')).document;
const figureIn = (folder) => new DOMParser().parseFromString(read(folder, 'a.svg'), 'image/svg+xml');
const texts = (root, selector) => [...root.querySelectorAll(selector)].map((element) => element.textContent);

const SMALL = 'mean-estimation --set people=50 --workers 1 --replicates 2';

test.each([
  ['run house-prices --set homes=200', ['time', 'price of a square metre (thousands)', 'true error (thousands)']],
  [`analyze ${SMALL} --samples 100`, ['model', 'risk', 'stable', 'optimal']],
  [`compare ${SMALL} --change sensitivity=0 --at 10`, ['time', 'baseline', 'changed']],
  [`compare ${SMALL} --change sensitivity=0 --change sensitivity=0.3 --outcome report`, ['sensitivity']],
])('%s saves what the terminal shows', (command, labels) => {
  const folder = folderWith();
  const { status, stdout } = performative(`${command} --out a.html --out a.svg`, folder);
  expect(status).toBe(0);
  const cells = texts(pageIn(folder), 'th, td');
  expect(cells.length).toBeGreaterThan(5);
  expect(cells.filter((cell) => !stdout.includes(cell))).toEqual([]);
  expect(pageIn(folder).querySelectorAll('figure svg')).toHaveLength(stdout.split('└').length - 1);
  expect(texts(figureIn(folder), 'text')).toEqual(expect.arrayContaining(labels));
  expect(read(folder, 'a.html')).not.toMatch(/<script|<link|src=|href=|url\(|NaN/);
});

test.each([
  `analyze ${SMALL} --samples 100`,
  `compare ${SMALL} --change sensitivity=0`,
  'check house-prices --quick --claim believes --workers 1',
])('%s saves the document that --json prints', (command) => {
  const folder = folderWith();
  const { stdout } = performative(`${command} --json --out a.json`, folder);
  expect(JSON.parse(stdout).format).toBe(1);
  expect(read(folder, 'a.json')).toBe(stdout);
});

test('a refuted claim is saved with its evidence and a chart of its cases', () => {
  const folder = folderWith({
    'wrong.ts': `import { between, claim, near } from 'performative/claims';
import { meanEstimation as scenario } from 'performative/scenarios';
export default claim({ name: 'no feedback', scenario, params: { people: 20 }, given: { sensitivity: between(0, 0.5) },
  measure: (result) => result.last('model'), expect: near(10, { within: 1 }) });`,
  });
  expect(performative('check wrong.ts --quick --workers 1 --out a.html --out a.json', folder).status).toBe(1);
  expect(texts(pageIn(folder), 'pre')[0]).toMatch(/^refuted.*replay +npx performative run/s);
  expect(texts(pageIn(folder), 'text')).toEqual(expect.arrayContaining(['sensitivity', 'expected', 'measured']));
  const [{ judged }] = JSON.parse(read(folder, 'a.json')).claims;
  expect(judged.map(({ drawn, measured }) => [drawn.sensitivity, Math.round(measured.value)])).toEqual([
    [0, 10],
    [0.5, 20],
  ]);
});

test("users' text stays text, and the command on the page makes the same figure again", () => {
  const name = `</title></svg><script>"R&D's" \u0007`;
  const source = scenarioSource(`world.record(${JSON.stringify(name)}, world.every(1));`);
  const folder = folderWith({ "it's mine.ts": source.replace("'mine'", "'mine', about: '<img src=x>'") });
  performative(['run', "it's mine.ts", '--out', 'a.html', '--out', 'a.svg'], folder);
  const shown = name.replace('\u0007', '\\u0007');
  expect(pageIn(folder).querySelectorAll('script, img')).toHaveLength(0);
  expect(texts(pageIn(folder), 'header p, td')).toEqual(expect.arrayContaining(['<img src=x>', shown]));
  const figure = read(folder, 'a.svg');
  expect(texts(figureIn(folder), 'text')).toContain(shown);
  expect(figure).not.toMatch(/<script|&(?!\w+;)/);

  const again = texts(pageIn(folder), 'kbd')[0].replace('npx performative', '"$0" "$1"').replace('a.svg', 'b.svg');
  execute('sh', ['-c', again, process.execPath, MAIN], folder);
  expect(read(folder, 'b.svg').replace('b.svg', 'a.svg')).toBe(figure);
});

test("a file's name stays text in the page's title", () => {
  const folder = folderWith({
    '<b>&amp;.ts': `import { always } from 'performative/claims'; import { election as scenario } from 'performative/scenarios';
export default always({ name: 'true', scenario, params: { voters: 2 }, until: 1, holds: () => true });`,
  });
  performative('check <b>&amp;.ts --quick --workers 1 --out a.html', folder);
  expect(read(folder, 'a.html')).toContain('<title>&lt;b&gt;&amp;amp;.ts</title>');
});

test('--chart keeps one panel, and a wrong title loses no other file', () => {
  const folder = folderWith();
  const run = (chart) =>
    performative(`run house-prices --set homes=200 --out a.svg --out a.json --chart ${chart}`, folder);
  expect(run('trueEror')).toMatchObject({ status: 2, stderr: expect.stringContaining('trueError') });
  expect(['a.svg', 'a.json'].map((name) => existsSync(join(folder, name)))).toEqual([false, true]);
  run('trueError');
  expect(figureIn(folder).documentElement.querySelectorAll('svg')).toHaveLength(1);
  expect(texts(figureIn(folder), 'text')).toContain('true error (thousands)');
});

test.each([
  ['analyze biased-coin --out a.png', 'Unknown file extension ".png"'],
  ['check --out missing/a.html', 'there is no folder missing'],
  ['compare election --change pull=0 --chart share', 'Name its file too'],
  ['run mine.ts --out link.html', 'is an input of this run'],
  ['run mine.ts --out a.svg', 'has no chart'],
])('%s is refused', (command, message) => {
  const folder = folderWith({ 'mine.ts': scenarioSource('') });
  symlinkSync('mine.ts', join(folder, 'link.html'));
  expect(performative(command, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
