import { benchmarkSteps, InputError, run } from 'performative';
import { dynamicBenchmark } from 'performative/scenarios';
import { expect, test } from 'vitest';

test('nested steps are named by their text, and shared', () => {
  const design = 'a = build(base); b = build(pool(base, collect(a))); c = build(collect(a))';
  expect(benchmarkSteps(design)).toEqual([
    { name: 'a', kind: 'build', inputs: ['base'] },
    { name: 'collect(a)', kind: 'collect', inputs: ['a'] },
    { name: 'pool(base, collect(a))', kind: 'pool', inputs: ['base', 'collect(a)'] },
    { name: 'b', kind: 'build', inputs: ['pool(base, collect(a))'] },
    { name: 'c', kind: 'build', inputs: ['collect(a)'] },
  ]);
});

test('order, spacing, commas and line ends do not matter', () => {
  expect(benchmarkSteps('\r\n vote=ensemble (a  b)\r\nb = build( base );;a = build(base)\n')).toEqual(
    benchmarkSteps('a = build(base); b = build(base); vote = ensemble(a, b)'),
  );
});

test.each([
  ['a = build(errors); errors = collect(a)', 'cycle: a needs errors needs a'],
  ['first = build(base); collect(frist)', 'Did you mean "first"?'],
  ['a = biuld(base)', 'Did you mean "build"?'],
  ['a = build(base); b = build(a)', 'b needs data, but a is a model'],
  ['collect(base)', 'needs a model, but base is data'],
  ['a = build(base, base)', 'Combine them with pool'],
  ['a = build()', 'a has no input'],
  ['a = build(base); a = build(base)', 'a is already taken'],
  ['base = pool(base)', 'base is already taken'],
  ['a = build(base', 'cannot read "a = build(base"'],
  ['a = build(base) b = build(base)', 'cannot read'],
  ['', 'nothing is built'],
  [`${'pool('.repeat(2_000)}base${')'.repeat(2_000)}`, 'more than 1000 steps'],
])('faulty design %# is refused', (design, message) => {
  expect(() => benchmarkSteps(design)).toThrow(InputError);
  expect(() => benchmarkSteps(design)).toThrow(message);
});

test('the builders are trees, unless a trap is chosen', () => {
  const digestOf = (params: object) => run(dynamicBenchmark, { params: { rounds: 3, workers: 100, ...params } }).digest;
  expect(digestOf({})).toBe(digestOf({ builders: 'trees', trap: 'sharp' }));
  expect(digestOf({ trap: 'stall' })).toBe(digestOf({ builders: 'worst-case' }));
  expect(digestOf({ trap: 'stall' })).not.toBe(digestOf({}));
});

test('a design written out by hand runs as the one of that name does', () => {
  const design = `a = build(base); b = build(pool(base, collect(a)))
    c = build(pool(base, collect(a), collect(b))); ensemble(a, b, c)`;
  const errorOf = (design: string) =>
    run(dynamicBenchmark, { params: { design, rounds: 3, trap: 'sharp' } }).last('error');
  expect([errorOf(design), errorOf('path')]).toEqual(Array(2).fill(expect.closeTo(0.24 / 1.4, 9)));
  expect(() => errorOf('hierachy')).toThrow('Did you mean "hierarchy"?');
});
