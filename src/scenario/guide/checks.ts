// A scenario is checked as it is defined, in every command and thread, so this does without zod, which is slow to load.

import { isObject } from '../../kernel/copy.ts';
import { checkOptions, InputError, unknownName } from '../../kernel/errors.ts';
import { type Guide, LAYOUTS } from './guide.ts';

/** Throws unless `value` has the right shape. `where` is its path, for the message. */
type Check = (value: unknown, where: string) => void;

const must =
  (wanted: string, holds: (value: unknown) => boolean): Check =>
  (value, where) => {
    if (!holds(value)) throw new InputError(`In ${where}: expected ${wanted}, but found ${JSON.stringify(value)}.`);
  };

const isText = (value: unknown) => typeof value === 'string';
const areTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const text = must('text', isText);
const time = must('a number from 0 up', (value) => Number.isFinite(value) && Number(value) >= 0);
const list = must('a list', Array.isArray);
const record = must('an object', (value) => isObject(value) && !Array.isArray(value));

const oneOf = (options: readonly string[]) =>
  must(`one of ${options.join(', ')}`, (value) => options.includes(value as string));

const each =
  (container: Check, check: Check): Check =>
  (value, where) => {
    container(value, where);
    for (const [key, item] of Object.entries(value as object)) check(item, `${where}.${key}`);
  };

const shape =
  (checks: Record<string, Check>, required: readonly string[] = []): Check =>
  (value, where) => {
    const given = checkOptions(where, value as Record<string, unknown>, Object.keys(checks));
    for (const [key, check] of Object.entries(checks)) {
      if (given[key] !== undefined || required.includes(key)) check(given[key], `${where}.${key}`);
    }
  };

const TERM = {
  label: text,
  about: text,
  unit: text,
  range: must('two numbers', (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite)),
  components: must('a noun or a list of names', (value) => isText(value) || areTexts(value)),
  componentsOf: text,
  categories: each(record, text),
  categoriesOf: text,
};
const terms = each(record, shape(TERM));
const fields = each(list, shape({ name: text, ...TERM }, ['name']));

const VIEW = {
  population: text,
  layout: oneOf(LAYOUTS),
  x: text,
  y: text,
  colour: text,
  study: text,
  time,
  whatIf: shape({ at: time, set: each(record, text), hold: each(list, must('a number', Number.isFinite)) }, ['at']),
};

const PREDICTION = { predicted: text, happened: text, timing: oneOf(['next', 'same']) };

const whole = shape({
  story: text,
  lookFor: text,
  params: terms,
  series: terms,
  populations: each(record, shape({ label: text, about: text, member: text, fields })),
  channels: each(record, shape({ ...TERM, event: text, fields })),
  predictions: each(list, shape(PREDICTION, Object.keys(PREDICTION))),
  view: shape({ ...VIEW, until: time, series: must('a list of names', areTexts) }),
  suggestions: each(record, shape({ label: text, about: text, view: shape(VIEW) }, ['label'])),
});

/** All that can be checked before a run has made its series and populations. */
export function checkGuide(guide: Guide, scenario: string, params: readonly string[]): void {
  const where = `"${scenario}"'s guide`;
  whole(guide, where);
  // A setting such as `learner.step` belongs to the parameter before its dot.
  const stray = Object.keys(guide.params ?? {}).find((name) => !params.includes(name.split('.')[0]));
  if (stray !== undefined) throw new InputError(`In ${where}.params: ${unknownName('parameter', stray, params)}`);
}
