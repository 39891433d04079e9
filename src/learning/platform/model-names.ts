import type { World } from '../../kernel/world.ts';
import type { Guide, Term } from '../../scenario/guide/guide.ts';
import { readable } from '../../scenario/guide/names.ts';
import { platformsOf } from './platforms.ts';

/** A guide that also describes what the world's platforms record, with their `names` for a model's parameters. */
export function withModelNames(guide: Guide, world: World): Guide {
  const series: Record<string, Term> = { ...guide.series };
  for (const { name, problem } of platformsOf(world)) {
    const prefix = name === 'platform' ? '' : `${name}.`;
    const model = `${prefix}model`;
    const components = problem.names?.map(readable) ?? 'parameter';
    series[model] = { about: 'The deployed model.', components, ...series[model] };
    series[`${prefix}estimate`] ??= { componentsOf: model };
  }
  return { ...guide, series };
}
