import type { Series } from '../../kernel/recording/series.ts';
import type { Prediction } from './guide.ts';
import { splitComponent } from './names.ts';

function referredTo(all: Readonly<Record<string, Series>>, reference: string): Series | undefined {
  if (Object.hasOwn(all, reference)) return all[reference];
  const { name, index } = splitComponent(reference);
  if (index === undefined || !Object.hasOwn(all, name)) return undefined;
  const { times, values } = all[name];
  return { times, values: values.map((value) => [value].flat()[index] ?? Number.NaN) };
}

/**
 * Each outcome with the prediction that stood for it, both at the time of the outcome. Outcomes before the first
 * prediction are left out. Undefined if the run lacks either series.
 */
export function alignPrediction(
  prediction: Prediction,
  all: Readonly<Record<string, Series>>,
): { predicted: Series; happened: Series } | undefined {
  const [predicted, happened] = [referredTo(all, prediction.predicted), referredTo(all, prediction.happened)];
  if (!predicted || !happened) return undefined;
  const standsAt = (made: number, time: number) => (prediction.timing === 'next' ? made < time : made <= time);
  let made = 0;
  const pairs = happened.times.flatMap((time, at) => {
    while (made < predicted.times.length && standsAt(predicted.times[made], time)) made++;
    return made === 0 ? [] : [{ time, prediction: predicted.values[made - 1], outcome: happened.values[at] }];
  });
  const times = pairs.map(({ time }) => time);
  return {
    predicted: { ...predicted, times, values: pairs.map(({ prediction }) => prediction) },
    happened: { ...happened, times, values: pairs.map(({ outcome }) => outcome) },
  };
}
