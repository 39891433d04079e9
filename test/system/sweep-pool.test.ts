import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';

// The first run in the main thread is slow, so that threads start. They leave a file, to show that they did.
const SOURCE = `import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { extend, param } from 'performative';
import { between, claim, near } from 'performative/claims';
import { meanEstimation } from 'performative/scenarios';

let pause = 600;
const scenario = extend(meanEstimation, {
  name: 'mean-estimation',
  params: { people: param.count(100) },
  setup() {
    if (isMainThread) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    else writeFileSync('threads', '');
    pause = 0;
  },
});
export default scenario;
export const wrong = claim({
  name: 'retraining settles at the mean',
  scenario,
  given: { sensitivity: between(0.3, 0.7) },
  measure: (result) => result.last('model'),
  expect: () => near(10, { within: 0.5 }),
});`;

test.each([
  ['check mine.ts', 1],
  ['threshold mine.ts --vary sensitivity=0.2:2 --resolution 0.5 --replicates 16', 0],
  ['analyze mine.ts --replicates 4 --samples 1000', 0],
  ['compare mine.ts --change sensitivity=0.2 --at 5 --replicates 4', 0],
  ['tournament mine.ts --learners retrain,gradient,steady.ts --replicates 3', 0],
])('%s gives the same on one thread as on two', (command, status) => {
  const [one, two] = [1, 2].map((workers) => {
    const folder = folderWith({
      'mine.ts': SOURCE,
      'steady.ts': 'export default () => ({ observe() {}, update: () => [20] });',
    });
    const outcome = performative(`${command} --json --workers ${workers}`, folder);
    expect(outcome).toMatchObject({ status, stderr: '' });
    expect(existsSync(join(folder, 'threads'))).toBe(workers > 1);
    return JSON.parse(outcome.stdout, (key, value) => (/seconds$/i.test(key) ? undefined : value));
  });
  expect(two).toEqual(one);
});
