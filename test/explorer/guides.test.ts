import { scenario } from 'performative';
import * as scenarios from 'performative/scenarios';
import { expect, test } from 'vitest';
import { addBuiltIn, addFile, entryOf, list } from '../../src/explorer/worker/catalogue.ts';
import { describe } from '../../src/explorer/worker/describe.ts';
import { frame } from '../../src/explorer/worker/frames.ts';
import { runOf } from '../../src/explorer/worker/inputs.ts';
import { describeIntervention } from '../../src/explorer/worker/interventions.ts';
import { addReadmes } from '../../src/explorer/worker/story.ts';
import { World } from '../../src/kernel/world.ts';
import { readmes } from '../../src/node/code/catalogue.ts';
import { splitComponent } from '../../src/scenario/guide/names.ts';
import { start } from '../../src/scenario/simulation.ts';
import { codeIn } from './code-names.ts';

addBuiltIn(scenarios, {});
addReadmes(readmes());
const ids = list().map(({ id }) => id);

const CROWDS = 'voters people visitors viewers borrowers applicants fans users drivers couriers patients'.split(' ');

/** The same world with small crowds, and a short run. */
function small(id, settings = {}) {
  const crowds = CROWDS.filter((name) => entryOf(id).scenario.params[name]?.kind === 'count');
  return { ...Object.fromEntries(crowds.map((name) => [`set.${name}`, '60'])), ...settings, scenario: id, until: '2' };
}

const textOf = (prose) =>
  typeof prose === 'string'
    ? prose
    : prose.children.map(textOf).join(['table', 'tr', 'ul'].includes(prose.tag) ? ' ' : '');
const elementsOf = (prose) => (typeof prose === 'string' ? [] : [prose, ...prose.children.flatMap(elementsOf)]);

test.each(ids)('%s shows words, and no index, name in code or option', (id) => {
  const { guide, controls, suggestions, story } = describe({ scenario: id });
  const { panels, dots, populations } = frame({ ...small(id), time: '2' });
  const columns = populations.flatMap(([population]) => {
    const view = { ...small(id), time: '2', population };
    const { fields } = frame(view).dots;
    return fields.filter(([name]) => name !== 'id').map(([colour]) => frame({ ...view, colour }).dots.colour);
  });
  const texts = [
    guide.lookFor,
    dots.term.about,
    ...controls.flatMap(({ label, about = label }) => [label, about]),
    ...suggestions.flatMap(({ label, about }) => [label, about]),
    ...panels.flatMap(({ chart, components }) => [chart.title, chart.y.label, chart.note, ...components]),
    ...columns.flatMap(({ label, about, categories = [] }) => [label, about, ...categories]),
  ];
  expect(texts.filter((text) => !text || codeIn(text).length > 0)).toEqual([]);
  expect(story.map(textOf).join(' ').length).toBeGreaterThan(400);
  expect(story.map(textOf).flatMap(codeIn)).toEqual([]);
});

/** Settings under which a scenario records what it otherwise does not. */
const VARIANTS = {
  census: [{ 'set.fixedRounds': '0' }],
  credit: [{ 'set.hidden': '1' }],
  'gradient-control': [{ 'set.dissenters': '0.3' }],
  policing: [{ 'set.rates': '0.2,0.3,0.4' }],
  'pricing-game': [{ 'set.play': 'cartel' }],
};

test.each(ids)('the guide of %s names only what its runs have', (id) => {
  const worlds = [{}, ...(VARIANTS[id] ?? [])].map((settings) => {
    const { scenario, inputs } = runOf(small(id, settings));
    return World.contentsOf(start(scenario, inputs).advance().world);
  });
  const { guide, suggestions } = describe({ scenario: id });
  const { series = {}, populations = {}, predictions = [], view = {} } = guide;
  const recorded = worlds.flatMap((world) => [...world.series.items.keys()]);
  const terms = [series, guide.channels, ...Object.values(populations).map(({ fields }) => fields)].flatMap((some) =>
    Object.values(some ?? {}),
  );
  const mentioned = [
    ...Object.keys(series),
    ...(view.series ?? []),
    ...predictions.flatMap(({ predicted, happened }) => [predicted, happened]),
    ...terms.flatMap(({ componentsOf, categoriesOf }) => componentsOf ?? categoriesOf ?? []),
  ];
  expect(mentioned.filter((name) => !recorded.includes(splitComponent(name).name))).toEqual([]);

  const rosters = worlds[0].rosters.items;
  const fieldsOf = (name) => Object.keys(rosters.get(name).agents.find(Boolean));
  expect(Object.keys(populations).sort()).toEqual([...rosters.keys()].sort());
  for (const [name, { fields = [] }] of Object.entries(populations)) {
    expect(fieldsOf(name)).toEqual(expect.arrayContaining(fields.map((field) => splitComponent(field.name).name)));
  }
  const drawn = [view, ...suggestions.map((one) => one.view)].flatMap(({ x, y, colour }) => [x, y, colour]);
  expect(fieldsOf(view.population ?? Object.keys(populations)[0])).toEqual(
    expect.arrayContaining(
      drawn.filter((field) => field && field !== 'memberOf.collective').map((field) => splitComponent(field).name),
    ),
  );
});

const opened = (id, time = '2') => frame({ ...small(id), ...describe({ scenario: id }).opening, until: '12', time });

test('a scenario opens on what answers its question', () => {
  const titles = (id) => opened(id).panels.map(({ name }) => name);
  expect(titles('who-joins').slice(0, 3)).toEqual(['members', 'customers', 'success']);

  const { dots, panels } = opened('lending');
  expect(dots.colour.categories).toEqual(['minority', 'majority']);
  expect(panels[0].components).toEqual(dots.colour.categories);

  const credit = opened('credit');
  expect([credit.dots.layout, credit.dots.x.name, credit.dots.colour.name]).toEqual(['histogram', 'score', 'label']);
  expect([dots.colour.isFlag, credit.dots.colour.isFlag]).toEqual([false, true]);
  expect(credit.panels.find(({ name }) => name === 'model').components.at(-1)).toBe('intercept');

  const { values } = frame({ scenario: 'text-signal', 'set.messages': '200', time: '1' }).dots.colour;
  expect(values.filter(Boolean)).toHaveLength(4);

  const rollout = frame({ ...small('ad-auction'), 'set.treated': '1', time: '2' });
  expect(rollout.panels.find(({ name }) => name === 'testLift').elsewhere).toBe('no values yet');

  // Four whole numbers are no categories, since the guide gives them a range.
  const { x, isWhatIf } = opened('ad-auction', '11').dots;
  expect([x.categories, x.values, isWhatIf]).toEqual([undefined, [10, 8, 6, 2], true]);

  // The crowd's error moves only in its third decimal, which must not look like a trend.
  const crowdError = opened('crowd-estimates').panels.find(({ name }) => name === 'crowdError');
  expect(Math.min(...crowdError.chart.y.covers)).toBe(0);

  const [tested, rolledOut] = opened('ad-auction', '12').panels[0].latest;
  expect(rolledOut).toBeLessThan(tested - 1);
});

test('the biased coin opens beside a model that beats retraining', () => {
  const { opening } = describe({ scenario: 'biased-coin' });
  const [risk, model] = frame({ scenario: 'biased-coin', ...opening, time: '14' }).panels;
  expect(model.latest).toEqual([[expect.closeTo(0.133, 1)], [0.2]]);
  expect(risk.latest[1]).toBeLessThan(risk.latest[0]);
});

test('a leading series keeps its chart even if it never moves', () => {
  const [mark] = frame({ scenario: 'hiring', 'set.start': '1.3', until: '3', time: '3' }).panels;
  expect(mark).toMatchObject({ name: 'model', isConstant: false, paths: [[1.3, 1.3, 1.3, 1.3]] });
});

test.each([
  ['traffic', { 'set.start': '10', time: '0.5' }, '10 was predicted, and time on route A came to 30'],
  ['traffic', { 'set.start': '30', 'set.apps': '2', time: '0.5' }, '30 was predicted, and time on route A came to 10'],
  ['house-prices', { 'set.anchoring': '1', time: '1' }, '4 was predicted, and price paid came to 4'],
  ['clinic', { 'set.warnings': 'model', time: '1' }, /: 0 was predicted, and illness came to 0\.(49|5)/],
  [
    'rival-forecasters',
    { 'set.influence': '0', 'set.noise': '0', 'set.start': '0.9', time: '1' },
    /: (0\.\d+) was predicted, and mean outcome came to \1\./,
  ],
])('%s draws its prediction beside the outcome: %j', (scenario, view, sentence) => {
  const { panels } = frame({ scenario, until: '2', ...view });
  expect(panels.map(({ chart }) => chart.note).join('\n')).toMatch(sentence);
});

test('interventions are told in words', () => {
  const interventions = '[{"at":1,"set":{"rate":2}},{"at":2,"deploy":[3],"hold":true}]';
  expect(frame({ scenario: 'house-prices', until: '2', interventions }).interventions).toBe(
    'At time 1, rate becomes 2. At time 2, the platform keeps to the model 3.',
  );
  expect(describeIntervention({ at: 1, send: { news: { size: 2 } } }, {})).toBe(
    'At time 1, {"size":2} is sent to news.',
  );
});

test.each([{}, { 'set.rounds': '5' }, { 'set.design': 'hierarchy' }])('a benchmark fills its time axis: %j', (set) => {
  const { until, panels } = frame({ scenario: 'dynamic-benchmark', 'set.workers': '100', ...set, time: '100' });
  expect(panels[0].chart.layers[0].x.at(-1)).toBe(until);
});

test("a user's story is Markdown in which HTML stays text", () => {
  const story = [
    '# Town\n\n**Bold** <img src=x onerror=alert(1)> a < b & c',
    '<script>alert(1)</script>',
    '[safe](https://example.org) [unsafe](javascript:alert(1)) ![picture](https://example.org/a.png)',
  ].join('\n\n');
  addFile('town.ts', { default: scenario({ name: 'town', until: 1, guide: { story }, setup() {} }) });
  const shown = describe({ scenario: 'town' }).story;
  const elements = shown.flatMap(elementsOf);
  expect(elements.map(({ tag }) => tag)).toEqual(['h2', 'p', 'strong', 'p', 'a']);
  expect(elements.flatMap(({ href }) => href ?? [])).toEqual(['https://example.org']);
  expect(shown.slice(1).map((block) => textOf(block).trim())).toEqual([
    'Bold <img src=x onerror=alert(1)> a < b & c',
    '<script>alert(1)</script>',
    'safe unsafe picture',
  ]);
});
