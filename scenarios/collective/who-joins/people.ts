import { auditEach, type CrowdItem, type Network, type Population, type World } from 'performative';
import { Subject } from 'rxjs';

export interface Person {
  member: boolean;
  /** What membership costs this person a round. */
  cost: number;
  /** Having been fined, a person counts the fine among the costs. */
  fined: boolean;
  /** Carries the mark by nature, and always with a bad label. */
  marked: boolean;
  /** From receiving news to deciding. Less than a round. */
  thinkingTime: number;
}

/** What the organizers announce after each refit. */
export interface Bulletin {
  members: number;
  /** How many members' records it takes to match those that speak against the mark. */
  opposition: number;
}

interface Stakes {
  benefit: number;
  reserved: number;
  fine: number;
}

/** Whether it pays to be the `count`-th member, who gains the members-only benefit and a marginal part of the public one. */
function pays(person: Person, count: number, opposition: number, { benefit, reserved, fine }: Stakes): boolean {
  const successOf = (members: number) => (members > opposition ? 1 - opposition / members : 0);
  const gain = successOf(count) - (1 - reserved) * successOf(count - 1);
  return benefit * gain >= person.cost + (person.fined ? fine : 0);
}

/** Returns the channel for bulletins. Members pass each one to their neighbours, and all who get it decide afresh. */
export function wordOfMouth(world: World, people: Population<Person>, network: Network, stakes: () => Stakes) {
  const received = new Subject<CrowdItem<Person, Bulletin>>();
  const inbox = people.inbox<Bulletin>('news', (agent, event, random) => received.next({ agent, event, random }));
  // However many neighbours bring the news, each thinks it over once, in their own time.
  received.pipe(auditEach((person) => person.thinkingTime)).subscribe(({ agent, event: { members, opposition } }) => {
    agent.member = pays(agent, agent.member ? members : members + 1, opposition, stakes());
  });

  const bulletins = world.channel<Bulletin>('bulletins');
  people.on(bulletins, (person, bulletin) => {
    if (!person.member) return;
    inbox.ask(person, bulletin);
    for (const neighbour of people.neighbours(person, network)) if (!neighbour.member) inbox.ask(neighbour, bulletin);
  });
  return bulletins;
}
