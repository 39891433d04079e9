import { mean, type Population, type Store, type World } from 'performative';
import { filter, startWith } from 'rxjs';
import type { Courier } from './couriers.ts';

/** What the collective keeps, for every member to read. */
export interface Union {
  rota: { crews: number; onDuty: number };
  fund: { balance: number; strikePay: number };
  /** The mean income of couriers who are not members. */
  outsidersIncome: number;
}

interface Rules {
  members: Store<number>;
  shifts: number;
  dues: Store<number>;
  doubt: number;
  usualIncome: number;
}

const SHIFT_LENGTH = 8;
/** The weight of the latest round in a courier's running income. */
const RECENCY = 0.1;

/** Signs members up, and runs their rota and strike fund. Call `settle` as each round ends. */
export function organize(world: World, couriers: Population<Courier>, rules: Rules) {
  const { members, shifts, dues, doubt, usualIncome } = rules;
  const union = world.store<Union>('union', {
    rota: { crews: shifts, onDuty: 0 },
    fund: { balance: 0, strikePay: 0 },
    outsidersIncome: usualIncome,
  });

  couriers.events(members.changes.pipe(startWith(members.initial))).subscribe(({ agent, event: share }) => {
    agent.member = agent.keenness < share;
  });

  // Each member takes stock in their own time, and leaves if free riders are too far ahead.
  couriers
    .wakes((_courier, random) => random.exponential(doubt))
    .pipe(filter(({ agent }) => agent.member && union.value.outsidersIncome - agent.income > agent.solidarity))
    .subscribe(({ agent }) => {
      agent.member = false;
    });

  function isOnDuty(courier: Courier): boolean {
    const { crews, onDuty } = union.value.rota;
    return !courier.member || Math.floor(courier.keenness * couriers.size) % crews === onDuty;
  }

  const paydays = world.channel('paydays');
  const isOnStrikePay = (courier: Courier) =>
    courier.member && isOnDuty(courier) && courier.takings === 0 && !courier.riding;
  couriers.on(paydays, (courier) => {
    const kept = courier.member ? (1 - dues.value) * courier.takings : courier.takings;
    const received = isOnStrikePay(courier) ? union.value.fund.strikePay : kept;
    if (isOnDuty(courier)) courier.income += RECENCY * (received - courier.income);
    courier.takings = 0;
  });

  /** Dues go in, and members who waited all round in vain get up to a usual income. */
  function settle(): void {
    const paidIn = dues.value * couriers.sum(({ member, takings }) => (member ? takings : 0));
    const claimants = couriers.sum((courier) => Number(isOnStrikePay(courier)));
    union.update(({ fund }) => {
      fund.balance += paidIn;
      const paidOut = Math.min(fund.balance, claimants * usualIncome);
      fund.balance -= paidOut;
      fund.strikePay = claimants > 0 ? paidOut / claimants : 0;
    });
    paydays.next();
    const outsiders = [...couriers].filter(({ member }) => !member);
    union.update((draft) => {
      if (outsiders.length > 0) draft.outsidersIncome = mean(outsiders.map(({ income }) => income));
      draft.rota.onDuty = Math.floor(world.now / SHIFT_LENGTH) % draft.rota.crews;
    });
  }

  return { union, isOnDuty, settle };
}
