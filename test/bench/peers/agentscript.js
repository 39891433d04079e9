import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { solve } from 'ml-matrix';
import { peersFolder } from './install.js';

// AgentScript makes a canvas as it loads, which nothing here draws on.
globalThis.OffscreenCanvas = class {
  getContext = () => ({});
};
const { Model, util } = await import(pathToFileURL(join(peersFolder, 'node_modules/agentscript/dist/agentscript.js')));
const { randomNormal } = util;

export function watchTime({ viewers, features: width, signal, influence, noise }, until) {
  const { turtles } = new Model();
  const indices = Array.from({ length: width }, (_, index) => index);
  turtles.create(viewers, (turtle) => {
    turtle.features = indices.map(() => randomNormal());
    turtle.watched = 0;
  });
  return () => {
    let model = indices.map((index) => Number(index === 1));
    for (let round = 0; round < until; round++) {
      const products = indices.map(() => new Float64Array(width));
      const targets = new Float64Array(width);
      turtles.ask((turtle) => {
        const { features } = turtle;
        let prediction = 0;
        for (let i = 0; i < width; i++) prediction += features[i] * model[i];
        turtle.watched = signal * features[0] + influence * prediction + randomNormal(0, noise);
        for (let i = 0; i < width; i++) {
          targets[i] += features[i] * turtle.watched;
          for (let j = i; j < width; j++) products[i][j] += features[i] * features[j];
        }
      });
      const matrix = indices.map((i) => indices.map((j) => products[Math.min(i, j)][Math.max(i, j)]));
      model = solve(
        matrix,
        indices.map((i) => [targets[i]]),
      ).getColumn(0);
    }
    return { answer: model[0], events: viewers * until };
  };
}

/** AgentScript has no event queue, so in each step a voter catches up on its own wakings, in no common order. */
export function election({ voters, lean, pull }, until) {
  const { turtles } = new Model();
  const wait = () => -Math.log(1 - Math.random());
  turtles.create(voters, (turtle) => {
    turtle.lean = randomNormal(lean, 1);
    turtle.forA = Math.random() < 0.5;
    turtle.wakesAt = wait();
  });
  return () => {
    let forecast = 0.5;
    let events = 0;
    for (let time = 1; time <= until; time++) {
      turtles.ask((turtle) => {
        for (; turtle.wakesAt <= time; turtle.wakesAt += wait(), events++) {
          turtle.forA = Math.random() < 1 / (1 + Math.exp(-turtle.lean - pull * (forecast - 0.5)));
        }
      });
      forecast = turtles.with((turtle) => turtle.forA).length / voters;
    }
    return { answer: forecast, events };
  };
}
