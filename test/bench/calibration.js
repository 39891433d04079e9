// How often calibration's 95% intervals cover the truth, and how wide they are beside those of least squares.
// HISTORIES=20 makes a quick pass, and WORLD=text picks the worlds whose names hold that text.
import { run } from 'performative';
import { calibrate } from 'performative/analysis';
import { namedRandom } from '../../dist/src/kernel/random/keys.js';
import { CASES } from './calibration-cases.js';
import { median, report } from './measure.js';

const HISTORIES = Number(process.env.HISTORIES ?? 200);

for (const { name, scenario, params, until, truth, fit, distort, leastSquares, isRidge, isMisfit } of CASES) {
  if (!name.includes(process.env.WORLD ?? '')) continue;
  // Following a ridge takes several times as many runs.
  const histories = isRidge ? Math.ceil(HISTORIES / 4) : HISTORIES;
  const began = process.cpuUsage();
  const outcomes = [];
  for (let seed = 1; seed <= histories; seed++) {
    const random = namedRandom(seed, 'history');
    const values = truth(random);
    const { series } = run(scenario, { params: { ...params, ...values }, seed, until });
    if (distort) series.x.values = distort(series.x.values, random);
    const found = await calibrate(scenario, { params, fit, observed: { series }, seed, until });
    outcomes.push({ ...found, values, widths: leastSquares?.(series.x.values) });
  }
  // Where nothing fits the interval is the whole range, which must not count as covering.
  const fitting = outcomes.filter(({ fits }) => fits);
  const { user, system } = process.cpuUsage(began);
  console.log(
    `${name}: ${fitting.length} of ${histories} fit, in a median of ${median(outcomes.map(({ runs }) => runs))} runs ` +
      `and a mean of ${((user + system) / 1e6 / histories).toFixed(2)} s`,
  );
  for (const key of Object.keys(fit)) {
    const covered = fitting.filter(({ fitted, draws, values }) => {
      const allowed = isRidge ? draws.map((draw) => draw[key]) : [fitted[key].low, fitted[key].high];
      return Math.min(...allowed) <= values[key] && values[key] <= Math.max(...allowed);
    });
    // To refuse data that the scenario cannot produce is right too.
    const right = covered.length + (isMisfit ? histories - fitting.length : 0);
    const identified = fitting.filter(({ fitted }) => fitted[key].identified);
    const ratio =
      leastSquares && median(fitting.map(({ fitted, widths }) => (fitted[key].high - fitted[key].low) / widths[key]));
    report(
      `${key}: ${right} covered${isMisfit ? ' or refused' : ''} (at least 92%), ${identified.length} identified` +
        (ratio ? `, a median of ${ratio.toFixed(2)} times as wide as least squares (at most 2)` : ''),
      right >= 0.92 * histories && !(ratio > 2),
    );
  }
}
