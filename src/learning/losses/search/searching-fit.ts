// The fit of a loss that has none of its own: a numerical search over stored samples.
// Most losses see the weights only through a score, their dot product with a list in the sample, and perhaps through a
// penalty that all samples share. A sample's gradient is then that list times one number, so one difference gives it,
// however many weights there are. A bare function does not say whether it is of this kind, so that is tried out.

import { copy, isObject } from '../../../kernel/copy.ts';
import type { Bounds } from '../../../math/bounds.ts';
import { forwardGradient, sizeOf, stepInside } from '../../../math/descent/derivatives.ts';
import { minimize, type Objective, type SearchMemory } from '../../../math/minimize.ts';
import { thinned } from '../../../math/statistics.ts';
import { addScaled, dot, norm, times, type Vector, withPart } from '../../../math/vectors.ts';
import type { Model } from '../../model.ts';
import { empiricalRisk, type Fit, type Loss, tolerant } from '../loss.ts';
import { divergedIfSeparated } from './separation.ts';
import { Valleys } from './valleys.ts';

/** A preview of the risk rests on so many samples, and on this share of them besides. */
const [LEAST_PREVIEWED, PREVIEWED] = [8, 1 / 64];

type Search<Sample> = (risk: Objective, start: Model, bounds: Bounds | undefined, samples: readonly Sample[]) => Model;

/** A search for the nearest minimum, which passes on what it learns of the loss from one call to the next. */
export function localSearch<Sample>(loss: Loss<Sample>, memory: SearchMemory = {}): Search<Sample> {
  const valleys = new Valleys(loss);
  return (risk, start, bounds, samples) => {
    const stop = minimize(risk, start, bounds, { memory });
    const end = valleys.follow(risk, stop, bounds, samples, memory.units ?? stop.map(sizeOf));
    if (end === stop) return end;
    // A valley that falls for ever is followed until the weights lack the digits to show it.
    const separated = divergedIfSeparated(loss, samples, stop, bounds);
    return separated === stop ? end : separated;
  };
}

/** A fit that searches over copies of the samples. */
export function searchingFit<Sample>(loss: Loss<Sample>, search = localSearch(loss)): Fit<Sample> {
  const samples: Sample[] = [];
  return {
    add: (sample) => void samples.push(copy(sample)),
    solve(start, bounds) {
      if (typeof loss(start, samples[0]) === 'function') {
        throw new TypeError(
          'The loss gave a function, not a number. Call a library loss first, as in `loss: meanLoss()`.',
        );
      }
      const few = thinned(samples, LEAST_PREVIEWED + Math.floor(PREVIEWED * samples.length));
      const risk = { ...empiricalRisk(loss, samples), preview: empiricalRisk(loss, few).value };
      const indexed = !risk.gradient && !loss.risk && indexedRisk(loss, samples, start, bounds);
      return search({ ...risk, ...indexed }, start, bounds, samples);
    },
  };
}

/** The loss's own fit, or else a search. */
export const fitOf = <Sample>(loss: Loss<Sample>, dimension: number): Fit<Sample> =>
  loss.fit?.(dimension) ?? searchingFit(loss);

/** The first `count` numbers of the list `field`, or of the sample itself, multiply the parameters from `first` on. */
interface Layout {
  field?: string;
  first: number;
  count: number;
}

/** With fewer weights, plain differences are as quick. */
const LEAST_WEIGHTS = 4;
const WITNESSES = 4;

const isList = (value: unknown): value is Vector =>
  (Array.isArray(value) || ArrayBuffer.isView(value)) && typeof (value as Vector)[0] === 'number';

/** The mean loss with a shortcut to its gradient, if a few of the samples bear one out. */
function indexedRisk<Sample>(
  loss: Loss<Sample>,
  samples: readonly Sample[],
  start: Model,
  bounds?: Bounds,
): Objective | undefined {
  if (start.length < LEAST_WEIGHTS) return undefined;
  const few = thinned(samples, WITNESSES);
  const layout = layoutsOf(samples[0], start.length).find(
    (guess) => haveLists(few, guess) && isBorneOut(riskUnder(guess, loss, few), start, bounds),
  );
  return layout && haveLists(samples, layout) ? riskUnder(layout, loss, samples) : undefined;
}

const haveLists = (samples: readonly unknown[], layout: Layout) =>
  samples.every((sample) => isList(featuresOf(sample, layout)));

const featuresOf = (sample: unknown, { field }: Pick<Layout, 'field'>) =>
  (field === undefined ? sample : (sample as Record<string, unknown>)?.[field]) as Vector;

/** An intercept may come first or last, and a list may end with the label. */
function layoutsOf(sample: unknown, dimension: number): Layout[] {
  const fields = isList(sample) ? [undefined] : isObject(sample) ? Object.keys(sample) : [];
  return fields.flatMap((field) => {
    const list = featuresOf(sample, { field });
    if (!isList(list)) return [];
    return [list.length, list.length - 1]
      .flatMap((count) => [0, dimension - count].map((first) => ({ field, first, count })))
      .filter(({ count }) => count >= LEAST_WEIGHTS && count <= dimension);
  });
}

function isBorneOut(risk: Required<Pick<Objective, 'value' | 'shortcut'>>, start: Model, bounds?: Bounds) {
  const steps = start.map((parameter, axis) => (1e-9 * sizeOf(parameter)) / Math.sqrt(axis + 1));
  const ahead = stepInside(start, steps, bounds);
  const [gradient, move] = [risk.shortcut(start, ahead), addScaled(ahead, start, -1)];
  const [here, there] = [start, ahead].map(risk.value);
  const size = norm(times(gradient, move));
  return Math.abs(there - here - dot(gradient, move)) <= 1e-2 * size;
}

function riskUnder<Sample>(layout: Layout, loss: Loss<Sample>, samples: readonly Sample[]) {
  const { field, first, count } = layout;
  const lists = samples.map((sample) => featuresOf(sample, layout));
  const blankList = lists[0].map((feature, at) => (at < count ? 0 : feature));
  const blank = (
    field === undefined
      ? blankList
      : Object.assign(Array.isArray(samples[0]) ? [] : {}, samples[0], { [field]: blankList })
  ) as Sample;
  const losses = new Float64Array(samples.length);
  let lossesAt: Model | undefined;
  let leading: number[] | undefined;

  function value(model: Model): number {
    let total = 0;
    for (let at = 0; at < samples.length; at++) {
      const one = loss(model, samples[at]);
      losses[at] = one;
      total += one;
    }
    lossesAt = model;
    return total / samples.length;
  }

  function shortcut(model: Model, ahead: Vector): Vector {
    if (model !== lossesAt) value(model);
    const steps = addScaled(ahead, model, -1).slice(first, first + count);
    const moved = steps.map((_, weight) => withPart(model, first + weight, ahead[first + weight]));
    // With features of 0, only the penalty responds to a weight.
    const unmoved = tolerant(loss)(model, blank);
    const penaltyAt = (near: Model) => tolerant(loss)(near, blank) - unmoved;
    const hasPenalty = penaltyAt(model.toSpliced(first, count, ...ahead.slice(first, first + count))) !== 0;
    const penalties = moved.map((near) => (hasPenalty ? penaltyAt(near) : 0));
    leading ??= lists.map((list) => largestProduct(steps, list));
    const sums = new Float64Array(count);
    let total = 0;
    for (let at = 0; at < samples.length; at++) {
      const list = lists[at];
      const weight = leading[at];
      total += losses[at];
      const shift = steps[weight] * list[weight];
      const slope = shift && (loss(moved[weight], samples[at]) - losses[at] - penalties[weight]) / shift;
      if (slope !== 0) for (let other = 0; other < count; other++) sums[other] += slope * list[other];
    }
    const others = ahead.map((place, axis) => (axis >= first && axis < first + count ? model[axis] : place));
    const gradient = forwardGradient(value, model, others, total / samples.length);
    steps.forEach((step, weight) => {
      gradient[first + weight] = step && sums[weight] / samples.length + penalties[weight] / step;
    });
    return gradient;
  }

  return { value, shortcut };
}

/** Which weight's step moves the score most. */
function largestProduct(steps: Vector, features: Vector): number {
  let best = 0;
  let most = 0;
  for (let at = 0; at < steps.length; at++) {
    const size = Math.abs(steps[at] * features[at]);
    if (size > most) {
      best = at;
      most = size;
    }
  }
  return best;
}
