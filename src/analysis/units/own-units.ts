import { mapValues } from '../../kernel/copy.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Analysis, Equilibrium, StablePoint } from '../equilibria/findings.ts';
import type { Point } from '../equilibria/points.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import type { Move } from '../probe/measures.ts';

/** Takes every model among the findings from the probe's units back to the platforms' own. */
export function inOwnUnits<Findings extends Partial<Analysis>>(probe: DistributionProbe, found: Findings): Findings {
  const { frame, players, toOwn } = probe;
  if (!frame) return found;
  const scaled = ({ value, low, high }: Estimate, axis: number): Estimate => ({
    value: frame.ownValue(value, axis),
    low: frame.ownValue(low, axis),
    high: frame.ownValue(high, axis),
  });
  const place = <Place extends Pick<Point, 'model' | 'low' | 'high'>>(own: Place): Place => ({
    ...own,
    model: toOwn(own.model),
    low: toOwn(own.low),
    high: toOwn(own.high),
  });
  const point = (own: Equilibrium & Pick<StablePoint, 'ends'>) => ({
    ...place(own),
    ...(own.ends && { ends: own.ends.map((pair, axis) => pair.map((end) => scaled(end, axis))) }),
    ...(own.deviations && {
      deviations: own.deviations.map((one, at) => ({ ...one, to: frame.toOwn(one.to, players[at].offset) })),
    }),
  });
  const line = <Line extends Pick<Move, 'from' | 'to'>>(own: Line) => ({
    ...own,
    from: toOwn(own.from),
    to: toOwn(own.to),
  });

  const { region, stable, jumps, cycles, optimal, ties, nash, learner, curve, map, moves } = found;
  return {
    ...found,
    ...(region && { region: region.map((ends, axis) => ends.map((end) => frame.ownValue(end, axis))) }),
    ...(stable && { stable: stable.map(point) }),
    ...(jumps && { jumps: jumps.map((jump) => frame.ownValue(jump, 0)) }),
    ...(cycles && { cycles: cycles.map((cycle) => cycle.map(place)) }),
    ...(optimal && { optimal: point(optimal) }),
    ...(ties && { ties: ties.map(point) }),
    ...(nash && { nash: point(nash) }),
    ...(learner && { learner: place(learner) }),
    ...(curve && {
      curve: { ...line(curve), points: curve.points.map((own) => ({ ...own, model: toOwn(own.model) })) },
    }),
    ...(map && { map: map.map((own) => ({ ...own, model: toOwn(own.model), refit: own.refit.map(scaled) })) }),
    ...(moves && { moves: mapValues(moves, line) }),
  };
}
