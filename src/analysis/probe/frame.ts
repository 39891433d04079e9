import type { Model } from '../../learning/model.ts';
import { type Player, partOf } from './joint-models.ts';
import type { Reading } from './readings.ts';

/** What a step of 1 stands for in a parameter. The `origin` is given if it is known where the models that matter lie. */
export interface Axis {
  unit: number;
  origin?: number;
}

/** Standardized coordinates for profiles. An `offset` is the place in a profile at which a shorter model begins. */
export class Frame {
  constructor(private readonly axes: readonly Axis[]) {}

  get isFocused(): boolean {
    return this.axes.some(({ origin }) => origin !== undefined);
  }

  ownValue(value: number, axis: number): number {
    const { unit, origin = 0 } = this.axes[axis];
    return origin + value * unit;
  }

  toOwn(model: Model, offset = 0): Model {
    return model.map((value, at) => this.ownValue(value, offset + at));
  }

  fromOwn(model: Model, offset = 0): Model {
    return model.map((value, at) => this.standardValue(value, offset + at));
  }

  player(player: Player): Player {
    const { start, offset } = player;
    const bounds = player.bounds?.map(
      ([low, high], at) => [this.standardValue(low, offset + at), this.standardValue(high, offset + at)] as const,
    );
    return { ...player, start: this.fromOwn(start, offset), bounds };
  }

  /** A player's reading under `profile`. */
  reading(reading: Reading, player: Player, profile: Model): Reading {
    const { offset } = player;
    const held = partOf(profile, player);
    // A shift rounds, and a parameter that has stayed put must come back exactly as it went.
    const back = (model: Model) =>
      model.map((own, at) =>
        own === this.ownValue(held[at], offset + at) ? held[at] : this.standardValue(own, offset + at),
      );
    return {
      ...reading,
      deployed: back(reading.deployed),
      refit: reading.refit && back(reading.refit as Model),
      gradient: reading.gradient?.map((slope, at) => slope * this.axes[offset + at].unit),
    };
  }

  private standardValue(own: number, axis: number): number {
    const { unit, origin = 0 } = this.axes[axis];
    return (own - origin) / unit;
  }
}
