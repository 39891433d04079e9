import { run } from 'performative';
import { textSignal } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable, referenceCases } from './shared.ts';

test.each(referenceCases('text-signal'))(
  'text-signal matches scikit-learn with $params.members members and $params.repeats repeats',
  ({ params, success, accuracy }) => {
    const result = run(textSignal, { params: { ...params, data: realTable(params.data) } });
    expect(result.last('success')).toBeCloseTo(success, 9);
    expect(result.last('accuracy')).toBeCloseTo(accuracy, 9);
  },
);
