import type { Population } from '../../kernel/agents/population.ts';
import { checkOptions, InputError, unknownName } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { Store } from '../../kernel/streams/store.ts';
import type { World } from '../../kernel/world.ts';
import type { Model } from '../../learning/model.ts';
import type { Origin } from '../../learning/platform/interception.ts';
import type { Platform } from '../../learning/platform/platform.ts';

export const countermeasureNames = ['none', 'filter', 'punish', 'stop'] as const;

export type Countermeasure = (typeof countermeasureNames)[number];

export interface CountermeasureOptions<Sample, Agent extends object, M = Model> {
  platform: Platform<Sample, M>;
  /** The firm sees the sample as it arrives, and not who belongs to what. */
  suspects(sample: NoInfer<Sample>, occasion: Omit<Origin<NoInfer<M>>, 'sender'>): boolean;
  /** `filter` drops suspect samples, `punish` penalises their senders, and `stop` ends learning for good. */
  response: Countermeasure | Store<Countermeasure>;
  /** For `punish`: who can be reached, and what happens to them. */
  penalty?: { population: Population<Agent>; apply(agent: NoInfer<Agent>, random: Random): void };
  /** For `stop`: the share of suspects in a round that the firm puts up with. Default 0. */
  tolerance?: number;
}

/** The agent who sent a sample, if it is one of `population`. */
const senderAmong = <Agent extends object>(population: Population<Agent>, { sender }: Origin<unknown>) =>
  sender?.population === population.name ? population.get(sender.id) : undefined;

/** A firm's defence, from its first deployment on. Records each round's share of suspect samples as `flagged`. */
export function countermeasures<Sample, Agent extends object, M = Model>(
  world: World,
  options: CountermeasureOptions<Sample, Agent, M>,
): void {
  const {
    platform,
    suspects,
    response,
    penalty,
    tolerance = 0,
  } = checkOptions('countermeasures', options, ['platform', 'suspects', 'response', 'penalty', 'tolerance']);
  if (!(tolerance >= 0 && tolerance <= 1)) {
    throw new InputError(`The \`tolerance\` of countermeasures is a share from 0 to 1, but is ${tolerance}.`);
  }
  if (penalty) checkOptions('a penalty', penalty, ['population', 'apply']);
  function chosen(): Countermeasure {
    const name = response instanceof Store ? response.value : response;
    if (!countermeasureNames.includes(name)) throw new InputError(unknownName('response', name, countermeasureNames));
    if (name === 'punish' && !penalty) throw new InputError('To punish, give `penalty: { population, apply }`.');
    return name;
  }
  chosen();

  const round = { samples: 0, suspects: 0 };
  platform.screen((sample, origin) => {
    if (platform.deployments === 0) return sample;
    const { time, model, random } = origin;
    round.samples++;
    if (!suspects(sample, { time, model, random })) return sample;
    round.suspects++;
    const culprit = penalty && chosen() === 'punish' && senderAmong(penalty.population, origin);
    if (culprit) penalty.apply(culprit, random);
    return chosen() === 'filter' ? null : sample;
  }, 'countermeasures');

  const series = platform.name === 'platform' ? 'flagged' : `${platform.name}.flagged`;
  const flagged = world.channel<number>(series);
  world.record(series, flagged);
  platform.roundEnds.subscribe(() => {
    if (round.samples === 0) return;
    const share = round.suspects / round.samples;
    round.samples = round.suspects = 0;
    if (chosen() === 'stop' && share > tolerance) platform.hold();
    flagged.next(share);
  });
}
