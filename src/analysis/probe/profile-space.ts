import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { type Bounds, clamp } from '../../math/bounds.ts';
import { addScaled, inUnits, norm, type Vector } from '../../math/vectors.ts';
import { allowedProfile, areVectors, type Player, partOf } from './joint-models.ts';

/** Below this share of the scale, finite differences and tolerances are too coarse for a model. */
const TINY = 1e-3;

/** The distance between two profiles, with each parameter in its own unit. */
export const distanceIn = (units: Vector, a: Model, b: Model): number => norm(inUnits(addScaled(a, b, -1), units));

/** The profiles that some platforms may deploy, and how to move among them. */
export class ProfileSpace {
  readonly start: Model;
  /** Infinite where a platform has none. A simplex lies within its bounds, but does not fill them. */
  readonly bounds: Bounds;
  private leastScale = 1;

  /** `isFocused`: the models that matter are known to be of about size 1, however far the start or the bounds are. */
  constructor(
    readonly players: readonly Player[],
    private readonly isFocused = false,
  ) {
    this.start = players.flatMap(({ start }) => start);
    this.bounds = players.flatMap(
      ({ start, bounds, simplex }) =>
        bounds ?? start.map(() => (simplex ? [start.length === 1 ? 1 : 0, 1] : [-Infinity, Infinity])),
    );
  }

  get hasVectors(): boolean {
    return areVectors(this.players);
  }

  get altersFits(): boolean {
    return this.players.some(({ altersFits }) => altersFits);
  }

  /** For whatever moves a model's parameters. `what` begins a sentence. */
  requireVectors(what: string): void {
    if (this.hasVectors) return;
    throw new InputError(
      `${what} needs models that are lists of numbers. For other models, try one with \`compare --deploy\`, claim ` +
        '`isStable`, or measure them with `risk`, `stability` and `move` in a program.',
    );
  }

  /** How far a parameter typically moves near `profile`. */
  scaleAt(profile: Model): number[] {
    const size = Math.max(this.leastScale, ...profile.map(Math.abs));
    return this.bounds.map(([low, high]) => Math.min(size, high - low));
  }

  /** The size of models, if it may be far smaller than the start and the bounds suggest. */
  get tinyScale(): number | undefined {
    return this.leastScale < 1 || this.isFocused ? this.leastScale : undefined;
  }

  /** Models are taken to be of size 1 or more, unless all of these are below a `share` of that. True if that lowers the scale. */
  learnScale(profiles: readonly Model[], share = TINY): boolean {
    const size = Math.max(...profiles.map((profile) => Math.max(...profile.map(Math.abs))));
    const isSmaller = size > 1e-14 && size < share * this.leastScale;
    if (isSmaller) this.leastScale = 2 * size;
    return isSmaller;
  }

  allowed(profile: Model): Model {
    return allowedProfile(this.players, profile);
  }

  /** An allowed profile that differs well from `profile`. */
  awayFrom(profile: Model): Model {
    const others = this.otherValues(profile);
    // Weights that all moved the same way would be projected back to where they were.
    const moved = (player: Player) =>
      player.simplex ? partOf(profile, player).with(0, others[player.offset]) : partOf(others, player);
    return this.allowed(this.players.flatMap(moved));
  }

  /** Allowed profiles in fixed, irregular directions from `profile`, in opposite pairs, about `share` of a scale away. */
  scattered(profile: Model, count: number, share: number): Model[] {
    const scales = this.scaleAt(profile);
    const moved = (turn: number) =>
      profile.map((value, index) => {
        const part = Math.sin(1 + 2.4 * (index + 1) * ((turn >> 1) + 1) ** 2);
        return value + (-1) ** turn * share * scales[index] * (Math.sign(part) + part) * 0.5;
      });
    return Array.from({ length: count }, (_, turn) => this.allowed(moved(turn)));
  }

  /** For each parameter, a value within its bounds and well away from that in `profile`. */
  otherValues(profile: Model): number[] {
    const scales = this.scaleAt(profile);
    return profile.map((value, index) => {
      const [low, high] = this.bounds[index] ?? [value, value];
      return clamp(value + (value - low > high - value ? -0.5 : 0.5) * scales[index], low, high);
    });
  }
}
