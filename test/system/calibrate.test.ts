import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';
import { folderWith, ROOT } from '../folder.ts';

const SMALL = 'mean-estimation --set people=100 --until 10';
const FIT = `calibrate ${SMALL} --fit mean=0:20 --fit sensitivity=-1:1`;
const json = (args, folder) => JSON.parse(performative(`${args} --json`, folder).stdout);

test('both forms of a saved run give one fit, on any number of threads, and run and compare take it', () => {
  const folder = folderWith();
  performative(`run ${SMALL} --seed 3 --out seen.json --out seen.csv`, folder);
  const fit = json(`${FIT} --observed seen.json --workers 1 --out fit.json --out fit.svg --out fit.csv`, folder);
  expect(json(`${FIT} --observed seen.csv --workers 2`, folder)).toEqual(fit);
  expect(fit).toMatchObject({ format: 1, fits: true, params: { people: 100 } });
  expect(readFileSync(join(folder, 'fit.svg'), 'utf8')).toContain('observed');
  expect(readFileSync(join(folder, 'fit.csv'), 'utf8')).toContain('model,fitted runs,time,model,10,');

  const { params, replicates } = json('run mean-estimation --calibration fit.json', folder);
  expect(params).toMatchObject({ people: 100, ...fit.draws[0] });
  const { effects } = json('compare mean-estimation --calibration fit.json --change sensitivity=0 --at 10', folder);
  // The model settles at 10 / (1 - 0.6), and at 10 once people ignore it.
  for (const [{ low, high }, truth] of [
    [replicates.summary.model[0], 25],
    [effects.model[0], -15],
  ]) {
    expect([low < truth, truth < high, high - low < 2]).toEqual([true, true, true]);
  }

  for (const [args, message] of [
    [`${FIT} --observed seen.json --out seen.json`, 'would be lost'],
    ['run mean-estimation --calibration fit.json --out fit.json', 'would be lost'],
    ['run election --calibration fit.json', 'calibrates "mean-estimation"'],
    ['run mean-estimation --calibration seen.json', 'not a saved calibration'],
    ['run mean-estimation --calibration fit.json --replicates 8', 'must be from 39'],
  ]) {
    expect(performative(args, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
});

test('it says so, and exits with 1, when no setting fits', () => {
  const folder = folderWith({ 'seen.csv': 'time,model\n1,10.0\n2,16.0\n3,5.0\n' });
  const { status, stdout } = performative(`${FIT} --observed seen.csv`, folder);
  expect([status, stdout]).toEqual([1, expect.stringContaining('No setting fits.')]);
});

test('a calibration of format 1 still opens', () => {
  const path = join(ROOT, 'fixtures/results/format-1-calibration.json');
  const { status, stdout } = performative(['run', 'mean-estimation', '--calibration', path, '--json']);
  expect([status, JSON.parse(stdout).params.people]).toEqual([0, 100]);
});
