import { extend, param, run, scenario } from 'performative';
import { election } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { guideOf } from '../../src/scenario/guide/guide.ts';
import {
  categoryName,
  channelTerm,
  componentName,
  fieldTerm,
  paramTerm,
  populationTerm,
  readable,
  seriesTerm,
  withUnit,
} from '../../src/scenario/guide/names.ts';
import { alignPrediction } from '../../src/scenario/guide/predictions.ts';

const guided = (guide) => scenario({ name: 'town', params: { groups: param.count(2) }, until: 1, guide, setup() {} });

test.each([
  ['pollSize', 'poll size'],
  ['forA', 'for A'],
  ['learner.step', 'learner step'],
  ['click_rate', 'click rate'],
  ['meanAUCGap', 'mean AUC gap'],
  ['top 0.5', 'top 0.5'],
])('%s reads "%s"', (name, text) => expect(readable(name)).toBe(text));

test('what a guide leaves out is still named in words', () => {
  const people = populationTerm({}, 'townPeople');
  expect(people).toEqual({ label: 'town people', member: 'agent' });
  expect(fieldTerm({}, people, 'taste[0]').label).toBe('taste 1');
  expect(componentName(seriesTerm({}, 'meanScore'), 1)).toBe('mean score 2');
  expect(componentName(seriesTerm({}, 'meanScore'), 1, ['north', 'south'])).toBe('south');
  expect([paramTerm({}, 'constructor').label, channelTerm({}, 'newOffers').label]).toEqual([
    'constructor',
    'new offers',
  ]);
  expect([true, false, 3].map((value) => categoryName({}, value))).toEqual(['yes', 'no', '3']);
});

test('a guide names components, categories and units', () => {
  const guide = {
    series: { model: { components: ['income', 'debt'] }, wait: { unit: 'minutes', components: 'road' } },
    populations: {
      people: {
        fields: [
          { name: 'features', componentsOf: 'model' },
          { name: 'group', categories: { 0: 'north' } },
        ],
      },
    },
  };
  const people = populationTerm(guide, 'people');
  expect(fieldTerm(guide, people, 'features[1]').label).toBe('features: debt');
  expect(categoryName(fieldTerm(guide, people, 'group'), 0)).toBe('north');
  expect(withUnit(seriesTerm(guide, 'wait[1]'))).toBe('wait: road 2 (minutes)');
});

test('a guide may depend on the parameters, however they are given', () => {
  const town = guided(({ groups }) => ({ series: { size: { label: `${groups + 1} sizes` } } }));
  const labels = [{}, { groups: 4 }, { groups: '5' }].map((given) => seriesTerm(guideOf(town, given), 'size').label);
  expect(labels).toEqual(['3 sizes', '5 sizes', '6 sizes']);
});

test.each([
  [{ seris: {} }, /Unknown option "seris". Did you mean "series"/],
  [{ series: { share: 'Share' } }, /guide\.series\.share must be an object/],
  [{ populations: { people: { fields: [{ name: 'age', unit: 3 }] } } }, /people\.fields\.0\.unit: expected text/],
  [{ populations: { people: { fields: { age: {} } } } }, /people\.fields: expected a list/],
  [{ channels: { polls: { fields: [{ unit: 'days' }] } } }, /polls\.fields\.0\.name: expected text/],
  [{ view: { layout: 'pie' } }, /view\.layout: expected one of scatter/],
  [{ predictions: [{ predicted: 'a', happened: 'b' }] }, /timing: expected one of next, same/],
  [{ params: { group: {} } }, /Unknown parameter "group". Did you mean "groups"/],
  [() => undefined, /guide must be an object/],
])('a faulty guide is refused where it is defined: %j', (guide, message) => {
  expect(() => guided(guide)).toThrow(message);
});

test("an extension keeps its base's names and view, but not its suggestions", () => {
  const extended = extend(election, {
    name: 'referendum',
    guide: {
      series: { share: { label: 'share for yes' } },
      view: { colour: 'votes' },
      populations: { voters: { fields: [{ name: 'lean', label: 'mood' }] } },
    },
  });
  const [base, own] = [guideOf(election), guideOf(extended)];
  expect(own.series.share).toEqual({ ...base.series.share, label: 'share for yes' });
  const [before, after] = [base, own].map(({ populations }) => populations.voters.fields);
  expect(after).toEqual(before.map((field) => (field.name === 'lean' ? { ...field, label: 'mood' } : field)));
  expect(own.view).toEqual({ ...base.view, colour: 'votes' });
  expect(extended.suggestions).toEqual({});
  expect(election.suggestions['--set pull=-30']).toBe('A strong underdog effect');
});

test('a self-defeating forecast is lined up with the outcome that defeated it', () => {
  const { series } = run(election, { params: { voters: 500, pull: -30 }, until: 12 });
  const [prediction] = guideOf(election).predictions;
  const { predicted, happened } = alignPrediction(prediction, series);
  expect(happened.times).toEqual(series.share.times.slice(1));
  expect(predicted.values).toEqual(series.forecast.values.slice(0, -1));
  expect(Math.abs(Number(predicted.values.at(-1)) - Number(happened.values.at(-1)))).toBeGreaterThan(0.3);
  expect(alignPrediction({ ...prediction, timing: 'same' }, series).predicted).toEqual(series.forecast);
  expect(alignPrediction({ ...prediction, predicted: 'model[0]' }, series).predicted.values.slice(-11)).toEqual(
    predicted.values,
  );
  expect(alignPrediction({ ...prediction, happened: 'absent' }, series)).toBeUndefined();
});
