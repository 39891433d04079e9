// How many generated false claims the checker refutes, beside random sampling with as many runs.
import { scenario } from 'performative';
import { atMost, between, check, claim } from 'performative/claims';
import { namedRandom } from '../../dist/src/kernel/random/keys.js';
import { falseProblem } from './false-claims.js';
import { median, report } from './measure.js';

const PROBLEMS = 200;
const nothing = scenario({ name: 'nothing', until: 0, setup() {} });

const outcomes = [];
for (let index = 0; index < PROBLEMS; index++) {
  const { dimension, truth, noise } = falseProblem(index);
  const names = [...'abcdef'].slice(0, dimension);
  const falseClaim = claim({
    name: 'the peak stays below 1',
    scenario: nothing,
    given: Object.fromEntries(names.map((name) => [name, between(0, 1)])),
    experiment: async (values, { seed }) => namedRandom(seed).normal(truth(names.map((name) => values[name])), noise),
    expect: atMost(1),
  });
  const { verdict, replicates } = await check(falseClaim, { shrink: false });
  // Random sampling spends its runs on new cases, but for the 460 that any refutation needs.
  const random = namedRandom(index, 'sampling');
  const points = Array.from({ length: replicates - (verdict === 'refuted' ? 460 : 0) }, () =>
    names.map(() => random.uniform()),
  );
  const looks = points.map((point) => ({ point, seen: random.normal(truth(point), noise) }));
  const worst = looks.sort((a, b) => b.seen - a.seen).slice(0, 4);
  outcomes.push({ verdict, replicates, isSampled: worst.some(({ point }) => truth(point) > 1) });
}

const count = (test) => outcomes.filter(test).length;
const refuted = count(({ verdict }) => verdict === 'refuted');
report(
  `${refuted} of ${PROBLEMS} false claims refuted (at least 90%), and ${count(({ verdict }) => verdict === 'holds')} held, ` +
    `in a median of ${median(outcomes.map(({ replicates }) => replicates))} runs. ` +
    `Random sampling with as many runs has a false case among its four worst in ${count(({ isSampled }) => isSampled)}`,
  refuted >= 0.9 * PROBLEMS,
);
