import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { describeTrend } from '../../src/charts/trend.ts';

function trend(value: (time: number) => number | number[], length = 40) {
  const times = [...Array(length).keys()];
  return describeTrend({ times, values: times.map(value) });
}

test.each<[string, (time: number) => number | number[]]>([
  ['never changed', () => 3],
  ['never changed', (time) => 4 + time * 1e-15],
  ['settled', (time) => 1 - 0.5 ** time],
  ['settled', (time) => (-0.7) ** time],
  ['cycles', (time) => time % 3],
  ['cycles', (time) => (time === 0 ? 1e6 : time % 2)],
  ['swings, less and less', (time) => (-0.95) ** time],
  ['swings, less and less', (time) => 0.93 ** time * Math.cos(time)],
  ['swings, more and more', (time) => (-1.02) ** time],
  ['swings, more and more', (time) => 1.2 ** time * Math.cos(time)],
  ['jumped late in the run', (time) => Number(time > 37)],
  ['still moving', (time) => 4 ** Math.floor(time / 3)],
  ['still moving', (time) => 1e6 * 0.2 ** time + 1000 + 0.1 * time],
  ['still moving', (time) => 1e6 + time],
  ['still moving', (time) => 0.95 ** time],
  ['still moving (1 of 2 components)', (time) => [0, time]],
  ['growing ever faster', (time) => (-1.2) ** time],
  ['diverged', (time) => 1e5 ** time],
  ['is not a number', (time) => (time < 30 ? time : Number.NaN)],
])('%s: %s', (words, value) => {
  expect(trend(value)).toBe(words);
});

test('a few points are not judged', () => {
  expect(trend((time) => time, 5)).toBe('too short to judge');
});

test('noise is not taken for a pattern, nor does it hide a drift', () => {
  const random = seedrandom.alea('trend');
  const share = (words: string, value: (time: number) => number) =>
    Array.from({ length: 1000 }, () => trend(value)).filter((found) => found.includes(words)).length / 1000;
  expect(share('no clear trend', () => random())).toBeGreaterThan(0.99);
  expect(share('levelled off', (time) => random() + 100 * 0.5 ** time)).toBeGreaterThan(0.99);
  expect(share('still moving', (time) => random() + time / 4)).toBeGreaterThan(0.99);
});
