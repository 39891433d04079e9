import type { Named } from '../../../claims/cases/cases.ts';
import type { Claim } from '../../../claims/claim.ts';
import { mapValues } from '../../../kernel/copy.ts';
import type { Recorded } from '../../../kernel/recording/series.ts';
import { type Result, toResult } from '../../../scenario/result.ts';

/**
 * For each component of a measure, the recorded number that it is, if it is just that. The measure is shown a run in
 * which every number is a different one, and what it returns is looked up and confirmed on the real run.
 */
export function readingsOf(claim: Claim, values: Named, result: Result) {
  const places = new Map<number, { series: string; time: number; index: number; isList: boolean; value: number }>();
  const series = mapValues(result.series, (one, name) => {
    const marked = one.values.map((recorded, at): Recorded => {
      const marks = [recorded].flat().map((value, index) => {
        // Of both signs and in no order, so that neither a size nor an extreme passes for a reading.
        const mark = Math.sin(places.size + 1);
        places.set(mark, {
          series: name,
          time: at === one.times.length - 1 ? result.until : one.times[at],
          index,
          isList: [recorded].flat().length > 1,
          value,
        });
        return mark;
      });
      return typeof recorded === 'number' ? marks[0] : marks;
    });
    return { ...one, values: marked };
  });
  const measure = (sign: number) => {
    const signed = mapValues(series, (one) => ({
      ...one,
      values: one.values.map((mark) => (typeof mark === 'number' ? sign * mark : mark.map((part) => sign * part))),
    }));
    const summary = mapValues(result.summary, (_value, name) => signed[name].values.at(-1) ?? Number.NaN);
    return [claim.measure?.(toResult({ ...result, series: signed, summary }), values) ?? []].flat();
  };
  try {
    const [marks, mirrored, real] = [measure(1), measure(-1), [claim.measure?.(result, values)].flat()];
    return marks.map((mark, at) =>
      mirrored[at] === -mark && places.get(mark)?.value === real[at] ? places.get(mark) : undefined,
    );
  } catch {
    // A measure that cannot take arbitrary numbers is no plain reading.
    return [];
  }
}
