import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { run } from 'performative';
import { estimate, tournament } from 'performative/analysis';
import { election, meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { spreadOut } from '../../src/analysis/series/over-seeds.ts';
import { replicatesCharts } from '../../src/charts/bands.ts';
import { folderWith } from '../folder.ts';
import { performative } from './performative.ts';

const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const rowsOf = (folder, name) => Papa.parse(read(folder, name).trim(), { header: true, dynamicTyping: true }).data;

test("a tournament's curves are those of the models deployed, and following them changes nothing", async () => {
  const options = { params: { people: 5, noise: 0 }, until: 8, replicates: 2, wait: 0, samples: 5 };
  const entries = { learners: ['gradient'], settings: { gradient: { step: [0.5, 1] } } };
  const plot = ['distance-to-stable', 'regret', 'model'];
  const { curves, uncertainty, ...rest } = await tournament(meanEstimation, { ...options, ...entries, plot });
  expect(rest).toEqual(await tournament(meanEstimation, { ...options, ...entries }));
  expect(uncertainty['distance-to-stable']).toBeLessThan(1e-4);
  expect(curves.map(({ learner }) => learner)).toEqual(['gradient step=0.5', 'gradient step=1']);
  for (const [index, factor] of [0.8, 0.6].entries()) {
    const { learner, time, samples, deployments, measures } = curves[index];
    expect([time[3], samples[3], deployments[3]]).toEqual([3, 15, 4]);
    expect(measures['distance-to-stable'][3].value).toBeCloseTo(25 * factor ** 3, 4);
    expect(measures.model[3].value).toBeCloseTo(25 - 25 * factor ** 3, 9);
    expect(measures.regret.at(-1)).toEqual(rest.standings.find((one) => one.learner === learner).regret);
  }
  await expect(tournament(meanEstimation, { plot: ['modl'] })).rejects.toThrow('Did you mean "model"?');
});

test('one command draws greedy against lazy deployment on log axes, with bands', () => {
  const folder = folderWith({});
  const { status } = performative(
    'tournament mean-estimation --set people=500 --until 6 --replicates 2 --wait 0 --learners greedy,lazy --plot distance-to-stable --over samples --log xy --workers 1 --out a.svg --out a.csv --out a.html',
    folder,
  );
  expect(status).toBe(0);
  for (const text of ['samples (log scale)', '>greedy<', '>lazy<', 'aria-label="area"']) {
    for (const name of ['a.svg', 'a.html']) expect(read(folder, name)).toContain(text);
  }
  const greedy = rowsOf(folder, 'a.csv').filter(({ curve }) => curve === 'greedy');
  expect(greedy.map(({ x }) => x)).toEqual([0, 500, 1000, 1500, 2000, 2500, 3000]);
  expect(greedy[0].y).toBeCloseTo(25, 0);
});

test('run --replicates gives the mean and interval of the runs on its seeds', () => {
  const folder = folderWith({});
  const command = 'run election --set voters=30 --until 4 --seed 5 --replicates 3 --json --out a.csv';
  const { replicates, digest } = JSON.parse(performative(command, folder).stdout);
  const runs = replicates.seeds.map((seed) => run(election, { params: { voters: 30 }, until: 4, seed }));
  expect([runs[0].seed, runs[0].digest, new Set(replicates.seeds).size]).toEqual([5, digest, 3]);
  expect(replicates.summary.share).toEqual([estimate(runs.map((one) => one.last('share')))]);
  const { value: y, low, high } = estimate(runs.map((one) => one.at(2, 'share')));
  expect(rowsOf(folder, 'a.csv').find(({ x }) => x === 2)).toMatchObject({ y, low, high });
});

test('runs that record at times of their own are compared by their latest values', () => {
  const [chart] = replicatesCharts([
    { series: { x: { times: [0, 2], values: [0, 10] } } },
    { series: { x: { times: [1, 3], values: [2, 4] } } },
  ]);
  expect(chart.layers.at(-1)).toMatchObject({ x: [0, 1, 2, 3], y: [0, 1, 6, 7] });
  expect(chart.note).toContain('fewer where runs have no number');
});

test('a long series is thinned to both ends, its early rounds, and no single phase of a cycle', () => {
  const kept = spreadOut([...new Array(100_001).keys()]);
  expect([...kept.slice(0, 4), kept.at(-1)]).toEqual([0, 1, 2, 3, 100_000]);
  expect(kept.length).toBeLessThanOrEqual(300);
  expect(kept.filter((index) => index % 2).length / kept.length).toBeCloseTo(0.5, 0.6);
});

test('threshold saves what it measured, and the flip', () => {
  const folder = folderWith({});
  const command = 'threshold mean-estimation --set people=1 --set noise=0 --until 12 --vary sensitivity=0.5:1.4';
  const options = '--resolution 0.5 --replicates 8 --workers 1 --json --out a.csv';
  const { steps, flip } = JSON.parse(performative(`${command} ${options}`, folder).stdout);
  const rows = (label) => rowsOf(folder, 'a.csv').filter(({ curve }) => curve === label);
  expect(rows('measured').map(({ x, y }) => [x, y])).toEqual(steps.map(({ at, measured }) => [at, measured.value]));
  expect(rows('flip')[0].x).toBe(flip.value);
});
