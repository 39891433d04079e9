import { World } from '../../kernel/world.ts';
import type { Guide, Term } from '../../scenario/guide/guide.ts';
import { readable } from '../../scenario/guide/names.ts';
import { platformsOf } from './platforms.ts';

/** A guide with the names that only a run knows: each platform's `names`, and the `labels` of recorded lists. */
export function withModelNames(guide: Guide, world: World): Guide {
  const series: Record<string, Term> = { ...guide.series };
  for (const [name, { labels }] of World.contentsOf(world).series.items) {
    if (labels)
      series[name] = { ...series[name], ...(!Array.isArray(series[name]?.components) && { components: labels }) };
  }
  for (const { name, problem } of platformsOf(world)) {
    const prefix = name === 'platform' ? '' : `${name}.`;
    const model = `${prefix}model`;
    const components = problem.names?.map(readable) ?? 'parameter';
    series[model] = { about: 'The deployed model.', components, ...series[model] };
    series[`${prefix}estimate`] ??= { componentsOf: model };
  }
  return { ...guide, series };
}
