import fc from 'fast-check';
import { extend, InputError, run } from 'performative';
import {
  across,
  atLeast,
  atMost,
  between,
  check,
  claim,
  control,
  explain,
  inside,
  near,
  oneOf,
  quick,
} from 'performative/claims';
import 'performative/vitest';
import { describe, expect, test } from 'vitest';
import { about, dial } from './synthetic.ts';

const reads = (fields = {}) =>
  claim({
    name: 'the dial reads its level',
    scenario: dial,
    given: { level: between(-5, 5) },
    params: { noise: 0.01 },
    measure: (result) => result.last('reading'),
    expect: ({ level }) => near(level, { within: 0.1 }),
    ...fields,
  });

const wrongAbove = (limit) => ({ expect: ({ level }) => near(level > limit ? 0 : level, { within: 0.1 }) });

describe('verdicts', () => {
  test('a clear truth holds cheaply, ends included', async () => {
    const report = await check(reads());
    expect(report).toMatchObject({ verdict: 'holds', passed: true, undecided: 0, basis: 'approximate' });
    expect(report.spread.level).toMatchObject({ least: -5, greatest: 5 });
    expect(report.replicates).toBeLessThan(600);
    expect(explain(report)).toMatch(
      /covered +level -5 to 5; all 3 corners.* \d+ runs; a regime rarer than 1 run in 10\d/,
    );
  });

  test('a counterexample is shrunk to a round number, and its seed shows it', async () => {
    const report = await check(reads({ given: { level: between(-5, 4.87654) }, ...wrongAbove(3.3) }));
    const { params, seed, measured } = report.counterexample;
    expect(params).toEqual({ level: 4, noise: 0.01 });
    expect(run(dial, { params, seed }).last('reading')).toBeCloseTo(measured.value, 1);
    expect(explain(report)).toMatch(/expected +0 ± 0.1\n +measured +(4|3.9).*\n +replay .*--set level=4/);
  });

  test("fast-check's own arbitraries shrink too", async () => {
    const report = await check(reads({ given: { level: fc.integer({ min: 0, max: 100 }) }, ...wrongAbove(40) }));
    expect(report.counterexample.params.level).toBe(41);
  });

  test('noise that swamps the tolerance is inconclusive', async () => {
    const report = await check(reads({ params: { noise: 2 }, replicates: 64 }), quick);
    expect(report).toMatchObject({ verdict: 'inconclusive', undecided: 3, reason: expect.stringContaining('swamps') });
  });

  test('a heavy tail is inconclusive, with advice that suits it', async () => {
    const report = await check(about((random) => Math.exp(random.normal(-4.5, 3)), { expect: atMost(0.9) }));
    expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('Some runs land') });
  });

  test('quiet seeds hold only once they are enough to meet a rare regime', async () => {
    const constant = (fields, options) =>
      check(
        about(() => 0.1, { expect: near(0.1, { within: 0.001 }), ...fields }),
        options,
      );
    for (const fields of [{}, { replicates: 8 }])
      expect(await constant(fields)).toMatchObject({ verdict: 'holds', replicates: 460 });
    expect(explain(await constant({}, quick))).toContain('46 runs; a regime rarer than 1 run in 10 could');
    expect((await constant({ rarest: 0.001 })).coverage).toMatchObject({
      runs: 4600,
      rarest: expect.closeTo(0.001, 4),
    });
    expect(await constant({ range: [0, 1000] })).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('is wide'),
    });
  });

  test('a jump in one case makes the others wait for it', async () => {
    const jumpy = (random, { level }) => random.normal(0, 0.01) + Number(level < 0 && random.bernoulli(0.1));
    const { judged } = await check(about(jumpy, { given: { level: oneOf(-1, 1) }, expect: atMost(0.5) }));
    expect(judged[1].measured.high).toBeGreaterThan(0.02);
  });

  test('one bad run refutes an exact claim', async () => {
    const report = await check(reads({ given: {}, params: {}, exact: true, expect: atMost(1.8) }));
    expect(run(dial, { seed: report.counterexample.seed }).last('reading')).toBeGreaterThan(1.8);
  });

  test('a list is judged component by component', async () => {
    const pair = (expected) =>
      check(about((random) => [random.normal(1, 0.01), random.normal(2, 0.01)], { expect: expected }));
    expect((await pair(near([1, 2], { within: 0.1 }))).verdict).toBe('holds');
    expect((await pair(inside(0, 1.5))).counterexample.component).toBe(1);
    await expect(pair(near([1, 2, 3], { within: 0.1 }))).rejects.toThrow('2 components');
  });
});

describe('what never holds', () => {
  test('a NaN measure', async () => {
    expect(await check(reads({ measure: () => Number.NaN }))).toMatchObject({ verdict: 'inconclusive' });
  });

  test('a crash, which is no refutation either', async () => {
    const scenario = extend(dial, { name: 'broken', setup: () => JSON.parse('{') });
    const report = await check(control(reads(), 'when broken', { scenario }));
    expect(report).toMatchObject({ verdict: 'inconclusive', passed: false, breakdown: { crashed: true } });
  });

  test('a check of no case', async () => {
    expect(await check(reads({ where: () => false }))).toMatchObject({ verdict: 'inconclusive', cases: 0 });
  });

  test.each([fc.double, fc.float])('draws that huddle near 0', async (real) => {
    const report = await check(reads({ given: { level: real({ min: -0.5, max: 0.5, noNaN: true }) } }), quick);
    expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('between(low, high)') });
  });

  test('state kept outside setup', async () => {
    let runs = 0;
    const scenario = extend(dial, {
      name: 'leaky',
      setup(world) {
        const counts = world.channel('counts');
        world.record('runs', counts);
        counts.next(runs++);
      },
    });
    expect((await check(reads({ scenario }))).reason).toContain('outside `setup`');
  });
});

describe('cases', () => {
  test('between is uniform in value', () => {
    const values = fc.sample(between(-0.7, 0.7), { numRuns: 5000, seed: 1 });
    expect(values.filter((value) => Math.abs(value) < 0.35).length / 5000).toBeCloseTo(0.48, 1);
    expect([Math.min(...values), Math.max(...values)]).toEqual([-0.7, 0.7]);
  });

  test('whole, logarithmic and declared ranges', () => {
    const draws = (range) => fc.sample(range, { numRuns: 1001, seed: 1 }).sort((a, b) => a - b);
    expect([...new Set(draws(between(1, 3, { whole: true })))]).toEqual([1, 2, 3]);
    expect(Math.log10(draws(between(1, 1e6, { log: true }))[500])).toBeCloseTo(3, 0);
    expect(draws(across(dial.params.noise)).at(-1)).toBe(2);
    expect(() => across(dial.params.level)).toThrow('`min` and `max`');
  });

  test('drawn values need not be parameters, where filters, and no case comes twice', async () => {
    const seen = new Set();
    const report = await check(
      reads({
        given: { half: oneOf(1, 2, 3) },
        params: ({ half }) => ({ level: 2 * half, noise: 0.01 }),
        where: ({ level }) => level > 2,
        expect: ({ half }) => seen.add(half) && near(2 * half, { within: 0.1 }),
      }),
    );
    expect([report.verdict, report.cases, [...seen]]).toEqual(['holds', 2, [2, 3]]);
  });
});

describe('the search', () => {
  const each = (names, range) => Object.fromEntries([...names].map((name) => [name, range]));
  const exactly = (given, isFalse) =>
    about((_, values) => Number(isFalse(values)), { given, exact: true, expect: atMost(0) });
  const bump = (point, centre) => 1 - Math.hypot(...point.map((share, axis) => share - centre[axis]));

  test.each([
    ['one corner of five ranges', each('abcde', between(1, 2)), ({ a, b, c, d, e }) => a + c + e - b - d > 3.99],
    ['two zeros at once', each('abc', between(-1, 3)), ({ a, c }) => a === 0 && c === 0],
    ['zero among whole numbers', { a: between(-500, 800, { whole: true }) }, ({ a }) => a === 0],
    ["zero in fast-check's integers", { a: fc.integer({ min: -500, max: 800 }) }, ({ a }) => a === 0],
    ['one combination of 256', each('abcd', oneOf(0, 1, 2, 3)), ({ a, b, c, d }) => `${a}${b}${c}${d}` === '2130'],
    [
      "one combination of fast-check's",
      { a: fc.record(each('wxyz', fc.constantFrom(0, 1, 2))), b: fc.boolean() },
      ({ a, b }) => b && Object.values(a).join('') === '1201',
    ],
  ])('finds %s', async (_name, given, isFalse) => {
    for (const seed of [1, 2, 3]) expect((await check(exactly(given, isFalse), { seed })).verdict).toBe('refuted');
  });

  test.each([
    ['ranges', each('abc', between(0, 1)), ({ a, b, c }) => [a, b, c]],
    ['a list', { a: fc.array(between(0, 1), { minLength: 3, maxLength: 3 }) }, ({ a }) => a],
    ['a record', { a: fc.record(each('xyz', fc.nat(1000))) }, ({ a }) => [a.x / 1000, a.y / 1000, a.z / 1000]],
  ])('follows the margin to a flaw in a thousandth of %s', async (_name, given, pointOf) => {
    const draw = (random, values) => [
      5000 + random.normal(),
      bump(pointOf(values), [0.83, 0.27, 0.41]) + random.normal(0, 0.01),
    ];
    const claim = about(draw, { given, expect: [atMost(5020), atMost(0.94)] });
    for (const seed of [1, 2, 3]) expect((await check(claim, { seed })).verdict).toBe('refuted');
  });

  test('tries each of a few dozen whole numbers', async () => {
    for (const given of [{ n: between(1, 40, { whole: true }) }, { n: fc.integer({ min: 1, max: 40 }) }]) {
      for (let flaw = 1; flaw <= 40; flaw++) {
        expect(
          (
            await check(
              exactly(given, ({ n }) => n === flaw),
              { rarest: 0.2, shrink: false },
            )
          ).verdict,
        ).toBe('refuted');
      }
    }
  });

  test.each([
    ['closures of one text', [1, 0].map((level) => () => level), (option) => option() === 1],
    ['infinities', [Infinity, -Infinity], (option) => option > 0],
    ['sets', [new Set([1]), new Set([2])], (option) => option.has(1)],
  ])('tells %s apart', async (_name, options, isFalse) => {
    expect((await check(exactly({ option: oneOf(...options) }, ({ option }) => isFalse(option)))).verdict).toBe(
      'refuted',
    );
  });

  test('counts only the corners and options that it ran', async () => {
    const given = { ...each('ab', between(0, 1)), c: oneOf('x', 'y') };
    const report = await check(
      about(() => 0, { given, where: ({ a, b }) => a + b < 0.8, exact: true, expect: atMost(0) }),
    );
    expect(explain(report)).toContain('2 values of c; only 2 of 8 corners and choices (`where` rules out 6)');
  });

  test('keeps to `where`', async () => {
    const claim = about((_, { a, b }) => a + b, {
      given: each('ab', between(0, 1)),
      where: ({ a, b }) => a + b < 1,
      expect: atMost(1),
    });
    expect((await check(claim)).verdict).toBe('holds');
  });

  test('says when there are too many corners to try', async () => {
    const report = await check(exactly(each('abcdef', between(-1, 1)), () => false));
    expect(explain(report)).toContain('only 300 of 729 corners');
  });
});

describe('running', () => {
  test('the order in which a runner finishes changes nothing', async () => {
    let calls = 0;
    const runner = (job, scenario, input) =>
      new Promise((resolve) => setTimeout(() => resolve(job.perform(scenario, input)), (calls++ * 7) % 5));
    const wrong = reads(wrongAbove(3));
    expect(await check(wrong, { runner })).toEqual(await check(wrong));
    expect(calls).toBeGreaterThan(0);
  });

  test('a check can be aborted', async () => {
    const controller = new AbortController();
    const onProgress = ({ done }) => done === 2 && controller.abort(new Error('enough'));
    await expect(check(reads(), { signal: controller.signal, onProgress })).rejects.toThrow('enough');
  });

  test('the matcher wants the expected verdict', async () => {
    await expect(reads()).toPassCheck(quick);
    await expect(reads({ ...wrongAbove(3), expected: 'refuted' })).toPassCheck(quick);
    await expect(expect(reads({ expected: 'refuted' })).toPassCheck(quick)).rejects.toThrow('should be refuted');
    await expect(expect(reads({ where: () => false })).not.toPassCheck()).rejects.toThrow('inconclusive');
  });
});

test.each([
  [{ given: { levle: between(0, 1) } }, 'Did you mean "level"'],
  [{ given: { level: 3 } }, 'goes in `params`'],
  [{ params: { level: 1 } }, 'both'],
  [{ excat: true }, 'Did you mean "exact"'],
  [{ scenario: 'dial' }, 'not its name'],
  [{ range: [0, 1] }, 'outside its stated range'],
  [{ range: [1, 0] }, 'lower first'],
  [{ measure: () => true }, 'must return a number'],
  [{ expect: () => 3 }, 'must return near'],
  [{ expect: () => near(3) }, 'needs a tolerance'],
  [{ expect: () => atLeast(Number.NaN) }, 'allows no value'],
])('a mistake in a claim is named: %#', async (fields, message) => {
  const error = await (async () => check(reads(fields)))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
