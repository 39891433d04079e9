import { InputError, unknownName } from '../../kernel/errors.ts';
import type { World } from '../../kernel/world.ts';
import { Platform, type PlatformOptions } from './platform.ts';

const platforms = new WeakMap<World, readonly Platform<unknown>[]>();

/** In order of declaration. */
export const platformsOf = (world: World): readonly Platform<unknown>[] => platforms.get(world) ?? [];

/** Declares a learning problem, runs its learner, and records the series `model`. */
export function platform<Sample>(world: World, options: PlatformOptions<Sample>): Platform<Sample> {
  const others = platformsOf(world);
  if (others.some(({ name }) => name === (options.name ?? 'platform'))) {
    throw new Error('There are several platforms, so give each its own `name`.');
  }
  const added = new Platform(world, options);
  platforms.set(world, [...others, added as Platform<unknown>]);
  return added;
}

/** Like `platformsOf`, where there must be at least one. */
export function requirePlatforms(world: World): readonly Platform<unknown>[] {
  const all = platformsOf(world);
  if (all.length > 0) return all;
  throw new InputError('This scenario has no learning problem. Declare one with platform(world, …).');
}

/** A platform of the scenario being extended. The name is needed only if there are several. */
export function findPlatform<Sample = unknown>(world: World, name?: string): Platform<Sample> {
  const all = requirePlatforms(world);
  const names = all.map((one) => one.name);
  if (name === undefined && all.length > 1) throw new InputError(`Say which platform is meant: ${names.join(', ')}.`);
  if (name !== undefined && !names.includes(name)) throw new InputError(unknownName('platform', name, names));
  return all[name === undefined ? 0 : names.indexOf(name)] as Platform<Sample>;
}
