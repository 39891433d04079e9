import { join } from 'node:path';
import { run } from 'performative';
import { compare } from 'performative/analysis';
import { readResult, writeResult } from 'performative/node';
import { lending } from 'performative/scenarios';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { replicatesCharts } from '../../src/charts/bands.ts';
import { chartsOf } from '../../src/charts/series.ts';
import { chartsCsv } from '../../src/charts/web/csv.ts';
import { showComparison } from '../../src/cli/output/comparison.ts';
import { showResult } from '../../src/cli/output/result.ts';
import { folderWith } from '../folder.ts';
import { runWorld } from '../kernel/worlds.ts';

const recorded = (options) =>
  runWorld((world) => world.record('ages', world.every(1).pipe(map((time) => [time, 2 * time])), options));
const labels = ['young', 'old'];

test('labels name the lines and the summary, and leave the digest alone', () => {
  const result = recorded({ labels });
  expect(chartsOf(result)[0].layers.map(({ label }) => label)).toEqual(labels);
  expect(JSON.stringify(showResult(result))).toContain('[young: 10, old: 20]');
  expect(result.digest).toBe(recorded().digest);
});

test('labels are saved with a result', async () => {
  const path = join(folderWith({}), 'result.json');
  await writeResult(path, run(lending, { params: { borrowers: 100 }, until: 2 }));
  expect((await readResult(path)).series.score.labels).toEqual(['minority', 'majority']);
});

test('a comparison names the component of each effect', async () => {
  const fork = { params: { borrowers: 100 }, until: 2, replicates: 2, set: { policy: 'profit' } };
  expect(JSON.stringify(showComparison(await compare(lending, fork)))).toContain('score: minority');
});

test("a guide's names head the charts, and the plotted numbers keep the names in code", () => {
  const series = { meanWait: { times: [0, 1], values: [0, 1].map((time) => [time, 2 * time]) } };
  const guide = { series: { meanWait: { label: 'wait', unit: 'minutes', components: 'road' } } };
  const [chart] = replicatesCharts([{ series }, { series }], undefined, guide);
  expect([chart.title, chart.layers.at(-1).label]).toEqual(['wait (minutes)', 'road 2']);
  expect(chartsCsv([chart]).split('\n')).toContain('meanWait,[1],time,meanWait,1,2,2,2,');
});
