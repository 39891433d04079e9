import { showRounded } from '../../../charts/analysis.ts';
import type { Chart, Trace } from '../../../charts/chart.ts';
import { scaleFor } from '../../../charts/series.ts';
import { riskOf } from '../../../learning/losses/loss.ts';
import type { Platform } from '../../../learning/platform/platform.ts';
import { platformsOf } from '../../../learning/platform/platforms.ts';
import { readable } from '../../../scenario/guide/names.ts';
import { start } from '../../../scenario/simulation.ts';
import type { View } from '../../view.ts';
import { envelopeOf } from '../series-charts.ts';
import { futureOf, type Report } from './futures.ts';

const STAGES = 20;

/** For each round, the deployed model's risk on the samples of the round before, and on those that it brought about. */
function watchRisks(platform: Platform<unknown, unknown>, now: () => number) {
  const rounds: { time: number; expected: number; came: number }[] = [];
  let earlier: readonly unknown[] | undefined;
  const { loss } = platform.problem;
  platform
    .summarize((model, samples) => {
      const came = riskOf(loss, model, samples);
      if (earlier) rounds.push({ time: now(), expected: riskOf(loss, model, earlier), came });
      earlier = samples;
      return came;
    })
    .subscribe();
  return rounds;
}

/** The risk that each platform could expect of its model beside the risk that came: a prediction that any platform makes. */
export function expectedRisk({ view, isChanged }: { view: View; isChanged: boolean }, report: Report) {
  const { scenario, inputs } = futureOf(view);
  const simulation = start(scenario, inputs);
  const platforms = platformsOf(simulation.world);
  const watched = platforms.map((platform) => watchRisks(platform, () => simulation.now));
  for (let stage = 1; stage < STAGES; stage++) {
    simulation.advance((stage / STAGES) * inputs.until);
    report(`${(100 * stage) / STAGES}% of the run`);
  }
  simulation.advance();

  const owners = platforms.map(({ name }) => (platforms.length > 1 ? `${readable(name)}'s ` : ''));
  const sentences = watched.map((rounds, index) => {
    const gapOf = ({ expected, came }: (typeof rounds)[number]) => Math.abs(came - expected) || 0;
    const last = rounds.at(-1);
    if (!last) return `Fewer than two rounds brought samples to ${owners[index] || 'the '}model.`;
    const widest = rounds.reduce((a, b) => (gapOf(b) > gapOf(a) ? b : a));
    const tell = ({ expected, came }: typeof last) => {
      const [before, after] = [expected, came].map((risk) => showRounded(risk, 0, Math.abs(widest.came)));
      return `${before} was expected and ${after} came`;
    };
    const ending = widest === last ? '' : ` In the last round, ${tell(last)}.`;
    return `In this run, ${owners[index] || 'the '}risk was furthest from what was expected at time ${showRounded(widest.time, 0)}: ${tell(widest)}.${ending}`;
  });
  const charts = watched.flatMap((rounds, index): Chart[] => {
    const x = rounds.map(({ time }) => time);
    const kind = x.length > 1 ? 'line' : 'points';
    const lines: Trace[] = [
      { kind, label: 'what came', meaning: isChanged ? 'whatIf' : 'actual', x, y: rounds.map(({ came }) => came) },
      { kind, label: 'expected', meaning: 'predicted', dashed: true, x, y: rounds.map(({ expected }) => expected) },
    ];
    const y = { label: 'risk', scale: scaleFor(lines) };
    const title = `${owners[index]}risk, expected and actual`;
    return x.length > 0 ? [{ title, x: { label: 'time', covers: [0] }, y, layers: lines.map(envelopeOf) }] : [];
  });
  return { sentences, charts };
}
