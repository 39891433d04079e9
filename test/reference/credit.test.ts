import { run } from 'performative';
import { credit } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable, referenceCases } from './shared.ts';

test.each(referenceCases('credit'))(
  'credit matches scikit-learn on $params.data at strength $params.strength',
  ({ params, until, model }) => {
    const { series } = run(credit, { params: { ...params, data: realTable(params.data) }, until });
    expect(series.model.times).toEqual(model.map((_, time) => time));
    const errors = series.model.values.flat().map((weight, index) => Math.abs(weight - model.flat()[index]));
    expect(errors).toHaveLength(model.flat().length);
    expect(Math.max(...errors)).toBeLessThan(1e-6);
  },
);
