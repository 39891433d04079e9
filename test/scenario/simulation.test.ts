import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { build } from 'esbuild';
import { applyPatches } from 'immer';
import { extend, InputError, run, start } from 'performative';
import { of } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../src/scenario/digest.ts';
import { crowd, runWorld, startWorld } from '../kernel/worlds.ts';
import { town } from './town.ts';

const baseline = run(town);
const interventions = [
  { at: 2.5, set: { pull: -1 } },
  { at: 4, send: { polls: 0.9 } },
];

describe('a run is a pure function of its inputs', () => {
  test('the digest repeats, and changes with each input', () => {
    expect(run(town).digest).toBe(baseline.digest);
    const changes = [{}, { seed: 2 }, { until: 5 }, { params: { voters: 51 } }, { interventions }];
    expect(new Set(changes.map((options) => run(town, options).digest)).size).toBe(changes.length);
  });

  test('a worker thread gets the same digest', async () => {
    const contents = `
      import { parentPort, workerData } from 'node:worker_threads';
      import { run } from '../../src/scenario/simulation.ts';
      import { town } from './town.ts';
      parentPort.postMessage(run(town, workerData));`;
    const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
    const alias = { performative: fileURLToPath(new URL('../../src/index.ts', import.meta.url)) };
    const { outputFiles } = await build({ stdin, alias, bundle: true, platform: 'node', write: false });
    const workerData = { seed: 5, interventions };
    const [result] = await once(new Worker(outputFiles[0].text, { eval: true, workerData }), 'message');
    expect(result.digest).toBe(run(town, workerData).digest);
  });

  test('stepping equals one run, even with other worlds in between', () => {
    const [stepped, other] = [start(town, { interventions }), start(town, { seed: 2 })];
    const times = [];
    while (stepped.step()) {
      times.push(stepped.now);
      other.step();
    }
    const whole = run(town, { interventions });
    expect(stepped.result()).toMatchObject({ digest: whole.digest, stats: { reactions: whole.stats.reactions } });
    expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
    expect(stepped.peek()).toBeGreaterThan(town.until);
  });

  test('an early result equals a short run, and stays so', () => {
    const simulation = start(town).advance(3);
    const early = simulation.result();
    expect(simulation.advance().result().digest).toBe(baseline.digest);
    expect(early.series).toEqual(run(town, { until: 3 }).series);
    expect(() => simulation.advance(2)).toThrow('Cannot go back');
  });
});

describe('interventions', () => {
  test('leave the past alone, whether planned or made live, in any order', () => {
    const planned = run(town, { interventions: interventions.toReversed() });
    expect(planned.trace('poll').slice(0, 2)).toEqual(baseline.trace('poll').slice(0, 2));
    expect(planned.series.pull).toEqual({ times: [2.5], values: [-1] });
    const live = start(town).advance(2);
    for (const intervention of interventions) live.intervene(intervention);
    expect(live.advance().result()).toMatchObject({ digest: planned.digest, interventions });
    expect(() => live.intervene({ at: 6, set: { pull: 0 } })).toThrow('already been run');
  });

  test('come before everything else at their time', () => {
    expect(run(town, { interventions }).trace('poll')[3]).toBe(0.9);
    const atOnce = run(town, { interventions: [{ at: 0, set: { pull: -1 } }] });
    expect(atOnce.series.poll).toEqual(run(town, { params: { pull: -1 } }).series.poll);
  });

  test('that change nothing change nothing', () => {
    expect(run(town, { interventions: [{ at: 3, set: { pull: 2 } }] }).digest).toBe(baseline.digest);
  });

  test('without an event survive being saved as JSON', () => {
    const setup = (world) => world.channel('bell');
    const { interventions } = runWorld(setup, { interventions: [{ at: 1, send: { bell: undefined } }] });
    expect(JSON.parse(JSON.stringify(interventions))).toEqual([{ at: 1, send: { bell: null } }]);
  });

  test.each([
    [{ at: 1, set: { pul: 1 } }, 'Did you mean "pull"?'],
    [{ at: 1, set: { voters: 1 } }, 'voters is not a lever'],
    [{ at: 1, set: { pull: 99 } }, 'pull must be from -8 to 8'],
    [{ at: 1, send: { poll: 1 } }, 'Did you mean "polls"?'],
    [{ at: -1, set: { pull: 1 } }, 'time of an intervention'],
    [{ set: { pull: 1 } }, 'time of an intervention'],
    [{ at: 1, pull: 1 }, 'Choose from: at, set, send'],
  ])('%j is refused before the run', (intervention, message) => {
    expect(() => start(town, { interventions: [intervention] })).toThrow(InputError);
    expect(() => start(town, { interventions: [intervention] })).toThrow(message);
  });

  test('appear in the command that replays a failure', () => {
    const failing = extend(town, { name: 'failing', setup: (world) => world.at(3).subscribe(() => Math.random()) });
    const options = { params: { voters: 5, pull: 2 }, seed: 9, until: 4, interventions: [interventions[0]] };
    expect(() => run(failing, options)).toThrow(
      `simulation.test.ts --set voters=5 --seed 9 --until 4 --intervene '{"at":2.5,"set":{"pull":-1}}'`,
    );
  });
});

describe('individuals', () => {
  test('outcomes are copies, under identities that do not depend on who else joined', () => {
    const outcomes = (parents) => {
      const setup = (world) => {
        const people = crowd(world, 2);
        people.on(world.at(1), ({ id }) => parents.includes(id) && people.add(() => ({ parent: id })));
      };
      const simulation = startWorld(setup, { outcomes: true }).advance();
      const result = simulation.result();
      simulation.world.findPopulation('people').get(0).id = 99;
      return result.outcomes.people;
    };
    expect(Object.values(outcomes([1]))).toEqual([{ id: 0 }, { id: 1 }, { parent: 1 }]);
    expect(outcomes([0, 1])).toMatchObject(outcomes([1]));
    expect(() => baseline.agents('voters')).toThrow('outcomes: true');
  });

  test('following changes nothing, and the patches rebuild the agent', () => {
    const result = run(town, { follow: [{ population: 'voters', id: 3 }], outcomes: true });
    expect(result.digest).toBe(baseline.digest);
    const [{ entries }] = result.biographies;
    expect(entries.reduce((agent, { changes }) => applyPatches(agent, changes), {})).toEqual(
      result.agents('voters')[3],
    );
    expect(new Set(entries.map(({ event }) => event))).toEqual(
      new Set(['being created', 'reacting to polls', 'waking', 'running its pipeline']),
    );
  });

  test('a biography runs from joining to leaving', () => {
    const setup = (world) => {
      const people = crowd(world, 0);
      world.at(1).subscribe(() => people.add());
      people.on(world.at(2), (agent) => Object.assign(agent, { id: 5 }));
      people.on(world.at(3), (agent) => people.remove(agent));
    };
    expect(runWorld(setup, { follow: [{ population: 'people', id: 0 }] }).biographies[0].entries).toEqual([
      { time: 1, event: 'joining', changes: [{ op: 'add', path: ['id'], value: 0 }] },
      { time: 2, event: 'reacting to at(2)', value: 2, changes: [{ op: 'replace', path: ['id'], value: 5 }] },
      { time: 3, event: 'leaving', changes: [] },
    ]);
  });

  test('following someone who does not exist is refused', () => {
    expect(() => run(town, { follow: [{ population: 'voter', id: 0 }] })).toThrow('Did you mean "voters"?');
    expect(() => run(town, { follow: [{ population: 'voters', id: 50 }] })).toThrow('from 0 to 49');
  });
});

describe('results', () => {
  const result = runWorld((world) => {
    world.record('time', world.every(0.1));
    world.record('pair', of([1, 2]));
    world.record('never', world.at(99));
  });

  test('give values by time and component', () => {
    expect([result.last('time'), result.at(0.7 - 0.4, 'time'), result.last('pair', 1)]).toEqual([10, 0.3, 2]);
    expect(result.summary).toEqual({ time: 10, pair: [1, 2] });
    expect(JSON.parse(JSON.stringify(result))).toEqual(structuredClone(result));
  });

  test('never answer with undefined', () => {
    expect(() => result.last('never')).toThrow('has no value');
    expect(() => result.last('pair', 2)).toThrow('no component 2');
    expect(() => result.last('tim')).toThrow('Did you mean "time"?');
  });

  test('a digest depends on names, times, shapes and the last bit, but not on order', () => {
    const one = (value, time = 0) => ({ times: [time], values: [value] });
    const variants = [{ a: one(1) }, { b: one(1) }, { a: one(1, 1) }, { a: one([1]) }, { a: one(1 + Number.EPSILON) }];
    expect(new Set(variants.map(digestOf)).size).toBe(variants.length);
    expect(digestOf({ a: one(1), b: one(2) })).toBe(digestOf({ b: one(2), a: one(1) }));
    const [otherNaN] = new Float64Array(BigUint64Array.of(0xfff8000000000001n).buffer);
    expect(digestOf({ a: one(otherNaN) })).toBe(digestOf({ a: one(Number.NaN) }));
  });
});
