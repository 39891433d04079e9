import type { Activity } from '../activity.ts';
import { copy } from '../copy.ts';
import { checkOptions } from '../errors.ts';
import { type Key, OccasionsBySubject } from '../random/keys.ts';
import { type Delay, delayOf, type React, reactOnce } from './reactions.ts';
import type { Roster } from './roster.ts';

/** Messages to chosen members of a population. */
export class Inbox<Agent extends object, Message, Reply> {
  private readonly label: string;
  private readonly key: Key;
  private readonly react: React<Agent, Message, Reply>;
  /** Messages are then lost: `ask` gives undefined, and `tell` brings no reply. */
  private readonly isSwitchedOff: boolean;
  private readonly occasions = new OccasionsBySubject<number>();

  constructor(
    private readonly roster: Roster<Agent>,
    name: string,
    react: React<Agent, Message, Reply>,
  ) {
    this.label = `answering ${name}`;
    this.key = roster.behaviourKey(this.label);
    const tampered = roster.tamperer?.reaction({ population: roster.name, label: this.label }, react);
    const answer = tampered?.react ?? react;
    this.react = roster.engine.wiring?.answering(this, name, roster, answer) ?? answer;
    this.isSwitchedOff = tampered?.isOff ?? false;
  }

  /** The agent reacts at once, and what it returns is the reply. */
  ask(agent: Agent, message: Message): Reply {
    const { roster } = this;
    roster.engine.assertRunning(`An inbox of "${roster.name}"`);
    const id = roster.memberId(agent);
    const key = this.nextKey(id);
    const { engine } = roster;
    engine.wiring?.noteSending(this, message);
    const reply = engine.actAs(
      this.activity(message),
      id,
      () => reactOnce(roster, id, this.react, message, key) as Reply,
    );
    if (reply !== undefined) engine.wiring?.noteReading(roster, 'replies', reply);
    return reply;
  }

  /** Each recipient gets a copy once the sender has finished, or `after` later, unless it has left by then. */
  tell(
    recipients: readonly Agent[],
    message: Message,
    options: { after?: Delay<Agent>; onReply?: (reply: Reply, from: Agent) => void } = {},
  ): void {
    const { roster } = this;
    const { engine } = roster;
    engine.assertRunning(`An inbox of "${roster.name}"`);
    const { after = 0, onReply: declared } = checkOptions('tell', options, ['after', 'onReply']);
    const onReply = (declared && engine.wiring?.awaitingReply(roster, declared)) ?? declared;
    if (this.isSwitchedOff) return;
    const { activity: senderActivity, member: sender } = engine;
    const cause = engine.causes.carrying(engine.causes.current, message);
    for (const agent of recipients) {
      engine.wiring?.noteSending(this, message);
      const kept = copy(message);
      const id = roster.memberId(agent);
      const key = this.nextKey(id);
      const isLive = () => roster.agents[id] !== undefined;
      const fire = () => {
        if (!isLive()) return;
        engine.beginAs(this.activity(kept), id);
        engine.causes.current = cause;
        const reply = reactOnce(roster, id, this.react, kept, key) as Reply;
        if (onReply) engine.actAs(senderActivity, sender, () => onReply(reply, agent));
      };
      engine.schedule(delayOf(roster, id, after, key), { fire, isLive });
    }
  }

  private nextKey(id: number): Key {
    return this.occasions.next(this.key, this.roster.engine.tick, id);
  }

  private activity(event: Message): Activity {
    return { label: this.label, roster: this.roster, event };
  }
}
