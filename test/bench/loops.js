// The two workloads as one would write them by hand for speed: typed arrays, one random stream, no events or agents.
import { solve } from 'ml-matrix';

/** xoshiro128+, with 32 bits to a draw. */
function uniformSource(seed) {
  const state = Int32Array.of(seed, 0x9e3779b9, 0x7f4a7c15, 0x1b873593);
  return () => {
    const bits = (state[0] + state[3]) >>> 0;
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = (state[3] << 11) | (state[3] >>> 21);
    return (bits + 0.5) / 2 ** 32;
  };
}

const uniform = uniformSource(1);
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

/** Each loop sets up, and returns the part to be timed. */
export function watchTime({ viewers, features: width, signal, influence, noise }, until) {
  const features = Float64Array.from({ length: viewers * width }, normal);
  const watched = new Float64Array(viewers);

  const round = (model, products, targets) => {
    for (let viewer = 0; viewer < viewers; viewer++) {
      const row = viewer * width;
      let prediction = 0;
      for (let i = 0; i < width; i++) prediction += features[row + i] * model[i];
      const label = signal * features[row] + influence * prediction + noise * normal();
      watched[viewer] = label;
      for (let i = 0; i < width; i++) {
        const feature = features[row + i];
        targets[i] += feature * label;
        for (let j = i; j < width; j++) products[i * width + j] += feature * features[row + j];
      }
    }
  };

  return () => {
    const indices = Array.from({ length: width }, (_, index) => index);
    let model = Float64Array.from(indices, (index) => Number(index === 1));
    for (let refit = 0; refit < until; refit++) {
      const products = new Float64Array(width * width);
      const targets = new Float64Array(width);
      round(model, products, targets);
      const matrix = indices.map((i) => indices.map((j) => products[Math.min(i, j) * width + Math.max(i, j)]));
      model = Float64Array.from(
        solve(
          matrix,
          indices.map((i) => [targets[i]]),
        ).getColumn(0),
      );
    }
    return { answer: model[0], events: viewers * until };
  };
}

export function election({ voters, lean, pull }, until) {
  const leans = Float64Array.from({ length: voters }, () => lean + normal());
  const forA = Uint8Array.from({ length: voters }, () => Number(uniform() < 0.5));
  // A binary heap of wake times; a sorted list is one already.
  const times = Float64Array.from({ length: voters }, () => -Math.log(uniform())).sort();
  const sleepers = Int32Array.from({ length: voters }, (_, voter) => voter);

  const replaceFirst = (time, voter) => {
    let parent = 0;
    for (let child = 1; child < voters; child = 2 * parent + 1) {
      if (child + 1 < voters && times[child + 1] < times[child]) child++;
      if (times[child] >= time) break;
      times[parent] = times[child];
      sleepers[parent] = sleepers[child];
      parent = child;
    }
    times[parent] = time;
    sleepers[parent] = voter;
  };

  const runUntil = (end, forecast) => {
    let events = 0;
    for (; times[0] <= end; events++) {
      const voter = sleepers[0];
      forA[voter] = uniform() < 1 / (1 + Math.exp(-leans[voter] - pull * (forecast - 0.5))) ? 1 : 0;
      replaceFirst(times[0] - Math.log(uniform()), voter);
    }
    return events;
  };

  return () => {
    let forecast = 0.5;
    let events = 0;
    for (let time = 1; time <= until; time++) {
      events += runUntil(time, forecast);
      let count = 0;
      for (let voter = 0; voter < voters; voter++) count += forA[voter];
      forecast = count / voters;
    }
    return { answer: forecast, events };
  };
}
