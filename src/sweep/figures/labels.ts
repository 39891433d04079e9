// A sweep stores no labels of components, so they are read from worlds that are set up again, but not run.

import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../../analysis/ranges.ts';
import { World } from '../../kernel/world.ts';
import { thinned } from '../../math/statistics.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import { seriesTerm } from '../../scenario/guide/names.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { start } from '../../scenario/simulation.ts';
import type { PointSummary } from '../summary.ts';

type Labels = [series: string, labels: readonly string[]];

/** Setting a large world up is slow. */
const MOST_SETUPS = 8;

function labelsAt(scenario: Scenario, params: Settings): Labels[] {
  try {
    const { series } = World.contentsOf(start(scenario, { params }).world);
    return [...series.items].flatMap(([name, { labels }]): Labels[] => (labels ? [[name, labels]] : []));
  } catch {
    // A stored table or learner is only a description, which does not parse. Labels are not worth losing the report.
    return [];
  }
}

/** The labels given to `record`, where points from all over the sweep agree on them. */
export function recordedLabels(scenario: Scenario, fixed: Settings, points: readonly PointSummary[]): Labels[] {
  const sound = points.filter(({ ok, failed }) => ok > 0 && failed === 0);
  let agreed: Labels[] | undefined;
  for (const { params } of thinned(sound, MOST_SETUPS)) {
    const varied = Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null));
    const own = labelsAt(scenario, { ...fixed, ...varied });
    agreed = agreed?.filter((one) => own.some((other) => isDeepStrictEqual(one, other))) ?? own;
    if (agreed.length === 0) break;
  }
  return agreed ?? [];
}

/** As elsewhere, only a list of names in the guide overrides them. */
export function withLabels(guide: Guide, labels: readonly Labels[]): Guide {
  const unnamed = labels.filter(([name]) => typeof seriesTerm(guide, name).components !== 'object');
  const terms = unnamed.map(([name, components]) => [name, { ...guide.series?.[name], components }]);
  return { ...guide, series: { ...guide.series, ...Object.fromEntries(terms) } };
}
