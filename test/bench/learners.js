// Every learner's defaults on generated convex problems. LEARNERS=gradient,lazy runs only those learners, and
// PROBLEMS=1004,1017 only those problems, by the numbers that begin their names.
import { learnerNames } from 'performative';
import { convexProblem, study } from './convex-problems.js';
import { median, report } from './measure.js';

/** A learner that stays by the start may end this much further away by chance. */
const CHANCE = 0.05;
/** Those that solve a whole problem each round, or search a large space, get fewer problems. */
const PROBLEMS = { proximal: 30, 'two-stage': 30, optimistic: 60, 'confidence-bounds': 60, exponentiated: 500 };
// `retrain` is an exact fit, with nothing to tune. `plug-in` needs a model of the response, and explores as `two-stage`.
const names =
  process.env.LEARNERS?.split(',') ??
  learnerNames.filter((name) => !['retrain', 'plug-in', 'median', 'trimmed', 'frozen'].includes(name));
const chosen = process.env.PROBLEMS?.split(',').map(Number);

for (const learner of names) {
  const numbers = chosen ?? Array.from({ length: PROBLEMS[learner] ?? 100 }, (_, index) => 1_000 + index);
  const problems = numbers.map((number) => convexProblem(number));
  const outcomes = study(learner, problems);
  const worse = outcomes.filter(({ left }) => !(left <= 1 + 1e-9));
  report(
    `${learner} takes ${outcomes.length} of ${problems.length} problems, leaves a median of ` +
      `${median(outcomes.map(({ left }) => left))?.toPrecision(2)} of the gap, and ends worse than it began in ${worse.length}`,
    worse.every(({ left }) => left <= 1 + CHANCE),
  );
  for (const { name, left } of worse) console.log(`          ${left.toPrecision(3)} times the gap in ${name}`);
}
