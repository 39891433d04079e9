import type { Network, Population, World } from 'performative';
import { auditTime, Subject, tap } from 'rxjs';

export interface Person {
  member: boolean;
  /** What membership costs this person a round. */
  cost: number;
  /** Having been fined, a person counts the fine among the costs. */
  fined: boolean;
  /** Carries the mark by nature, and always with a bad label. */
  marked: boolean;
}

/** What the organisers announce after each refit. */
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

/** Returns the channel for bulletins. Members hear each one and tell their neighbours, and all who hear decide afresh. */
export function wordOfMouth(world: World, people: Population<Person>, network: Network, stakes: () => Stakes) {
  const ears = new Map<Person, Subject<Bulletin>>();
  people.each((person, random) => {
    const news = new Subject<Bulletin>();
    ears.set(person, news);
    return news.pipe(
      // However many neighbours bring the news, each thinks it over once, in their own time.
      auditTime(random.uniform(0.1, 0.9)),
      tap(({ members, opposition }) => {
        person.member = pays(person, person.member ? members : members + 1, opposition, stakes());
      }),
    );
  });
  const inbox = people.inbox<Bulletin>('news', (person, bulletin) => ears.get(person)?.next(bulletin));

  const bulletins = world.channel<Bulletin>('bulletins');
  people.on(bulletins, (person, bulletin) => {
    if (!person.member) return;
    inbox.ask(person, bulletin);
    for (const neighbour of people.neighbours(person, network)) if (!neighbour.member) inbox.ask(neighbour, bulletin);
  });
  return bulletins;
}
