import { run, scenario, start } from 'performative';
import { World } from '../../src/kernel/world.ts';

export const sketch = (setup, until = 10) => scenario({ name: 'sketch', until, setup });

export const runWorld = (setup, options = {}) => run(sketch(setup), options);

export const startWorld = (setup, options = {}) => start(sketch(setup), options);

export const engineOf = (world) => World.contentsOf(world).engine;

export const crowd = (world, size, name = 'people') => world.population(name, size, (_random, id) => ({ id }));

/** What `setup(world, log)` logged during a run. */
export function logOf(setup, options = {}) {
  const entries = [];
  runWorld((world) => setup(world, (entry) => void entries.push(entry)), options);
  return entries;
}
