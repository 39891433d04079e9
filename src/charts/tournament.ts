import { DISTANCES, type Progress } from '../analysis/tournament/curves.ts';
import type { Tournament } from '../analysis/tournament/tournament.ts';
import { bandNote } from './bands.ts';
import { type Chart, curveWithBand, extent, heightsOf, intervals, type Layer } from './chart.ts';

const POINTS = new Map(Object.entries(DISTANCES));

/** A chart of each measure that was followed, with a curve for each of the best `most` learners. */
export function curveCharts(
  { standings, curves = [], uncertainty = {} }: Tournament,
  over: Progress,
  most: number,
): Chart[] {
  const shown = standings.slice(0, most).map(({ learner }) => learner);
  // In the order entered, so that a learner keeps its colour whatever the ranking.
  const drawn = curves.filter(({ learner }) => shown.includes(learner));
  return Object.keys(drawn[0]?.measures ?? {}).map((name) => {
    const layers = drawn.flatMap((curve) => {
      // A learner that waits stays at one number of deployments for many rounds.
      const isLast = (_: unknown, at: number) => curve[over][at] !== curve[over][at + 1];
      return curveWithBand(curve[over].filter(isLast), curve.measures[name].filter(isLast), curve.learner);
    });
    const lines = layers.filter((layer) => layer.kind === 'line');
    const [nearest] = extent(lines.flatMap(heightsOf));
    const x = extent(lines.flatMap((line) => line.x.filter((value) => value > 0)));
    const margin = Object.hasOwn(uncertainty, name) ? uncertainty[name] : 0;
    const isNear = margin > 0 && margin > nearest / 10;
    const floor: Layer = {
      kind: 'line',
      reference: true,
      label: `margin of error of the ${POINTS.get(name)}`,
      x,
      y: [margin, margin],
    };
    const omitted = standings.length > most && `the best ${most} of ${standings.length} learners`;
    const label = POINTS.has(name) ? `distance to the ${POINTS.get(name)}` : name;
    return {
      title: label,
      note: [bandNote(drawn[0].seeds), omitted].filter(Boolean).join('; '),
      x: { label: over },
      // Room below the dashed line, which would otherwise pass for the axis.
      y: { label, ...(isNear && { covers: [margin / 2] }) },
      layers: isNear ? [...layers, floor] : layers,
    };
  });
}

export function standingsChart({ standings }: Tournament): Chart[] {
  const risks = intervals(standings.map(({ learner, risk }) => [learner, risk]));
  const chart = { title: 'final risk', note: 'with 95% intervals', x: { label: 'final risk' }, y: { label: '' } };
  return standings.length > 0 ? [{ ...chart, layers: [risks] }] : [];
}
