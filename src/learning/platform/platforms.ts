import { audit, combineLatest, type Observable } from 'rxjs';
import { World } from '../../kernel/world.ts';
import type { Model } from '../model.ts';
import type { PlatformOptions } from './options.ts';
import { Platform } from './platform.ts';

/** Declares a learning problem, runs its learner, and records the series `model`. */
export function platform<Sample, M = Model>(world: World, options: PlatformOptions<Sample, M>): Platform<Sample, M> {
  const { platforms } = World.contentsOf(world);
  const { name = 'platform' } = options;
  if (platforms.items.has(name)) throw new Error('There are several platforms, so give each its own `name`.');
  return platforms.add(name, () => new Platform(world, options));
}

/** In order of declaration. */
export const platformsOf = (world: World) =>
  [...World.contentsOf(world).platforms.items.values()] as Platform<unknown, unknown>[];

/** Like `platformsOf`, where there must be at least one. */
export const requirePlatforms = (world: World) =>
  World.contentsOf(world).requirePlatforms() as Platform<unknown, unknown>[];

/** A platform of the scenario being extended. The name is needed only if there are several. */
export const findPlatform = <Sample = unknown, M = Model>(world: World, name?: string) =>
  World.contentsOf(world).platformCalled(name) as Platform<Sample, M>;

/** The models of all these platforms, once at each instant when any deploys: after every one that is due has done so. */
export const allDeployed = <M>(world: World, platforms: readonly { models: Observable<M> }[]): Observable<M[]> =>
  // An alarm set for the present instant rings after all that were already due.
  combineLatest(platforms.map(({ models }) => models)).pipe(audit(() => world.at(world.now)));
