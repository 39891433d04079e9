import type { Activity } from '../activity.ts';
import { copy } from '../copy.ts';
import { CrowdItem } from '../crowd-streams/item.ts';
import { Shelf } from '../crowd-streams/shelf.ts';
import type { Task } from '../engine.ts';
import { checkOptions } from '../errors.ts';
import { OccasionsById } from '../random/keys.ts';
import { delayInTicks, LAST_TICK } from '../time.ts';
import { type Delay, delayOf, type React, reactOnce } from './reactions.ts';
import type { Roster } from './roster.ts';

type OnReply<Agent, Reply> = (reply: Reply, from: Agent) => void;

/** Messages to chosen members of a population. */
export class Inbox<Agent extends object, Message, Reply> {
  private readonly label: string;
  private readonly title: string;
  private readonly react: React<Agent, Message, Reply>;
  /** Messages are then lost: `ask` gives undefined, and `tell` brings no reply. */
  private readonly isSwitchedOff: boolean;
  private readonly occasions: OccasionsById;
  /** The messages on their way, each with what takes its reply. */
  private readonly shelf = new Shelf<CrowdItem<Agent, Message>, OnReply<Agent, Reply> | undefined>();
  /** The one task of them all. An entry's count is its place on the shelf. */
  private readonly delivery: Task = {
    fire: (id, place) => this.deliver(id, place),
    foresee: (ids, count, places) => {
      this.roster.prefetcher.fetch(ids, count);
      this.shelf.prefetch(places, count);
    },
    isLive: (id, place) => this.isAwaited(id, place),
  };

  constructor(
    private readonly roster: Roster<Agent>,
    name: string,
    react: React<Agent, Message, Reply>,
  ) {
    this.label = `answering ${name}`;
    this.title = `An inbox of "${roster.name}"`;
    this.occasions = new OccasionsById(roster.behaviourKey(this.label));
    const tampered = roster.tamperer?.reaction({ population: roster.name, label: this.label }, react);
    const answer = tampered?.react ?? react;
    this.react = roster.engine.wiring?.answering(this, name, roster, answer) ?? answer;
    this.isSwitchedOff = tampered?.isOff ?? false;
  }

  /** The agent reacts at once, and what it returns is the reply. */
  ask(agent: Agent, message: Message): Reply {
    const { roster } = this;
    const { engine } = roster;
    engine.assertRunning(this.title);
    const id = roster.memberId(agent);
    const random = roster.random(this.occasions.next(engine.tick, id), id);
    engine.wiring?.noteSending(this, message);
    const reply = engine.actAs(
      this.activity(message),
      id,
      () => reactOnce(roster, id, this.react, message, random) as Reply,
    );
    if (reply !== undefined) engine.wiring?.noteReading(roster, 'replies', reply);
    return reply;
  }

  /** Each recipient gets a copy once the sender has finished, or `after` later, unless it has left by then. */
  tell(
    recipients: readonly Agent[],
    message: Message,
    options: { after?: Delay<Agent>; onReply?: OnReply<Agent, Reply> } = {},
  ): void {
    const { roster, shelf } = this;
    const { engine } = roster;
    engine.assertRunning(this.title);
    const { after = 0, onReply } = checkOptions('tell', options, ['after', 'onReply']);
    if (this.isSwitchedOff) return;
    const takeReply = onReply && this.asSender(onReply);
    const cause = engine.causes.carrying(engine.causes.current, message);
    for (const agent of recipients) {
      engine.wiring?.noteSending(this, message);
      const kept = copy(message);
      const id = roster.memberId(agent);
      const key = this.occasions.next(engine.tick, id);
      const due = engine.tick + delayInTicks(delayOf(roster, id, after, key));
      if (due > LAST_TICK) continue;
      const place = shelf.borrow();
      shelf.put(place, new CrowdItem(agent, kept, roster.random(key, id)), takeReply, cause);
      engine.scheduleAt(due, this.delivery, id, place);
    }
  }

  private asSender(declared: OnReply<Agent, Reply>): OnReply<Agent, Reply> {
    const { engine } = this.roster;
    const onReply = engine.wiring?.awaitingReply(this.roster, declared) ?? declared;
    const { activity, member } = engine;
    return (reply, from) => engine.actAs(activity, member, () => onReply(reply, from));
  }

  /** The queue drops an entry that is not awaited, so its place is then free. */
  private isAwaited(id: number, place: number): boolean {
    if (this.roster.agents[id] !== undefined) return true;
    this.shelf.giveBack(place);
    return false;
  }

  private deliver(id: number, place: number): void {
    if (!this.isAwaited(id, place)) return;
    const { roster, shelf } = this;
    const { agent, event, random } = shelf.itemAt(place, roster.agents[id] as Agent);
    const { context: takeReply, cause } = shelf.tagAt(place);
    roster.engine.beginAs(this.activity(event), id);
    roster.engine.causes.current = cause;
    shelf.giveBack(place);
    const reply = reactOnce(roster, id, this.react, event, random) as Reply;
    takeReply?.(reply, agent);
  }

  private activity(event: Message): Activity {
    return { label: this.label, roster: this.roster, event };
  }
}
