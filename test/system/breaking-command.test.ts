import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { execute, performative } from '../cli/performative.ts';
import { folderWith, ROOT } from '../folder.ts';

const CLAIMS = `import { atMost, between, claim, isStable, near } from 'performative/claims';
import { meanEstimation as scenario } from 'performative/scenarios';
const params = { people: 30, noise: 0.1 };
const base = { scenario, params, given: { sensitivity: between(0.2, 0.6) }, measure: (result) => result.last('model') };
export default [
  claim({ ...base, name: 'settles', expect: ({ sensitivity }) => near(10 / (1 - sensitivity), { within: 0.1 }) }),
  claim({ ...base, name: 'vacuous', expect: atMost(1000) }),
  claim({ ...base, name: 'excused', expect: atMost(1000), blindBecause: 'it is only a bound' }),
  claim({ ...base, name: 'wrong', until: 3, expect: atMost(-1) }),
  isStable({ name: 'stable', scenario, params, model: [25], wait: 0, samples: 30, within: 0.1 }),
];`;

test('the command gives a status for each kind of claim', () => {
  const folder = folderWith({ 'claims.ts': CLAIMS });
  const checked = (name) => performative(`check claims.ts --break-agents --quick --claim ${name}`, folder);
  expect(['settles', 'excused', 'wrong'].map((name) => checked(name).status)).toEqual([0, 0, 3]);
  const { status, stdout } = checked('vacuous');
  expect(status).toBe(1);
  expect(stdout).toMatch(/Claims that never notice:\n.*vacuous.*\nBreakages that no claim notices:\n/);
  expect(performative('check claims.ts --break-agents --rarest 0.1', folder).status).toBe(2);
});

test('threads give the same report', () => {
  const dist = pathToFileURL(join(ROOT, 'dist/src')).href;
  const script = `import { breakAgents } from '${dist}/claims/index.js';
import { loadClaims } from '${dist}/node/code/claims.js';
import { withPool } from '${dist}/sweep/index.js';
const claims = await loadClaims('claims.ts');
const threaded = await withPool({ workers: 2, startAfter: 0 }, (runner) => breakAgents(claims, { cases: 3, runner }));
console.log(JSON.stringify({ format: 1, ...threaded }));`;
  const folder = folderWith({ 'claims.ts': CLAIMS, 'script.mjs': script });
  const threaded = execute(process.execPath, ['script.mjs'], folder);
  // Work that could not go to a thread would bring a notice.
  expect(threaded.stderr).toBe('');
  const alone = JSON.parse(performative('check claims.ts --break-agents --cases 3 --workers 1 --json', folder).stdout);
  expect(alone.claims.map(({ status }) => status)).toEqual(['notices', 'blind', 'blind', 'untested', 'notices']);
  expect(JSON.parse(threaded.stdout)).toEqual(alone);
});
