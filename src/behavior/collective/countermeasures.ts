import type { Population } from '../../kernel/agents/population.ts';
import { checkOptions, InputError, unknownName } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import type { Channel } from '../../kernel/streams/channel.ts';
import { Store } from '../../kernel/streams/store.ts';
import { World } from '../../kernel/world.ts';
import type { Model } from '../../learning/model.ts';
import type { Origin, Sender } from '../../learning/platform/interception.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { membershipAt } from './rivals.ts';

export const countermeasureNames = ['none', 'filter', 'punish', 'stop'] as const;

export type Countermeasure = (typeof countermeasureNames)[number];

/** Who can be reached, and what happens to them. */
interface Effect<Agent extends object> {
  population: Population<Agent>;
  apply(agent: NoInfer<Agent>, random: Random): void;
}

export interface CountermeasureOptions<Sample, Agent extends object, M = Model> {
  platform: Platform<Sample, M>;
  /** The firm sees the sample as it arrives, and not who belongs to what. */
  suspects(sample: NoInfer<Sample>, occasion: Omit<Origin<NoInfer<M>>, 'sender'>): boolean;
  /** `filter` drops suspect samples, `punish` penalizes their senders, and `stop` ends learning for good. */
  response: Countermeasure | Store<Countermeasure>;
  /** For `punish`: what happens to a suspect sample's sender. */
  penalty?: Effect<Agent>;
  /** For `filter`: tells a sender that its sample was dropped, so that it can adapt. Without it, nobody knows. */
  notice?: Effect<Agent>;
  /** For `stop`: the share of suspects in a round that the firm puts up with. Default 0. */
  tolerance?: number;
}

const newTally = () => ({ samples: 0, suspects: 0 });

function closeRound(tally: ReturnType<typeof newTally>, shares: Channel<number>): void {
  if (tally.samples > 0) shares.next(tally.suspects / tally.samples);
  tally.samples = tally.suspects = 0;
}

/**
 * A firm's defence, from its first deployment on. Records each round's share of suspect samples as `flagged`, and what
 * the firm cannot see: that share among the members of collectives, and among everyone else.
 */
export function countermeasures<Sample, Agent extends object, M = Model>(
  world: World,
  options: CountermeasureOptions<Sample, Agent, M>,
): void {
  const {
    platform,
    suspects,
    response,
    penalty,
    notice,
    tolerance = 0,
  } = checkOptions('countermeasures', options, ['platform', 'suspects', 'response', 'penalty', 'notice', 'tolerance']);
  if (!(tolerance >= 0 && tolerance <= 1)) {
    throw new InputError(`The \`tolerance\` of countermeasures is a share from 0 to 1, but is ${tolerance}.`);
  }
  if (penalty) checkOptions('a penalty', penalty, ['population', 'apply']);
  if (notice) checkOptions('a notice', notice, ['population', 'apply']);
  function chosen(): Countermeasure {
    const name = response instanceof Store ? response.value : response;
    if (!countermeasureNames.includes(name)) throw new InputError(unknownName('response', name, countermeasureNames));
    if (name === 'punish' && !penalty) throw new InputError('To punish, give `penalty: { population, apply }`.');
    return name;
  }
  chosen();

  const { engine, rosters } = World.contentsOf(world);
  function reach(effect: Effect<Agent> | undefined, sender: Sender | undefined, random: Random): void {
    const agent = effect && sender?.population === effect.population.name && effect.population.get(sender.id);
    if (!agent) return;
    engine.wiring?.noteChange(rosters.get(effect.population.name), 'effects');
    effect.apply(agent, random);
  }

  const isMember = membershipAt(platform);
  const [members, bystanders] = [newTally(), newTally()];
  const screen = (sample: Sample, { sender, time, model, random }: Origin<M>) => {
    if (platform.deployments === 0) return sample;
    const tally = sender && isMember(sender) ? members : bystanders;
    tally.samples++;
    if (!suspects(sample, { time, model, random })) return sample;
    tally.suspects++;
    const action = chosen();
    if (action === 'punish') reach(penalty, sender, random);
    if (action !== 'filter') return sample;
    reach(notice, sender, random);
    return null;
  };
  platform.screen(Object.assign(screen, { knowsLeavers: true }), 'countermeasures');

  const prefix = platform.name === 'platform' ? '' : `${platform.name}.`;
  const [flagged, caught, wronged] = ['flagged', 'flagged.members', 'flagged.bystanders'].map((name) => {
    const shares = world.channel<number>(prefix + name);
    world.record(prefix + name, shares);
    return shares;
  });
  platform.roundEnds.subscribe(() => {
    const samples = members.samples + bystanders.samples;
    if (samples === 0) return;
    const share = (members.suspects + bystanders.suspects) / samples;
    if (chosen() === 'stop' && share > tolerance) platform.hold();
    flagged.next(share);
    closeRound(members, caught);
    closeRound(bystanders, wronged);
  });
}
