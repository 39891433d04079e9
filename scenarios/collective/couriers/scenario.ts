import { type Model, meanLoss, param, platform, type Random, scenario } from 'performative';
import { map } from 'rxjs';
import { type Courier, newCourier, type Offer, payOf, takeOrders, USUAL_PAY } from './couriers.ts';
import { guide } from './guide.ts';
import { organize } from './union.ts';

/** An order is lost if so many calls in a row find nobody free, or after so many raises. */
const [MOST_CALLS, MOST_RAISES] = [200, 40];
/** The platform opens as low as it can while this share of orders still goes at the first offer. */
const PROMPT_SHARE = 0.05;
const BOLDNESS = 2;

/** What one order tells the platform to open at: far less if it went at once, and else a little more. */
const lessonOf = ({ opening, raises }: Offer) => opening + BOLDNESS * (PROMPT_SHARE - Number(raises === 0));

export default scenario({
  name: 'couriers',
  about: 'Who gains when couriers agree to decline cheap orders?',
  params: {
    couriers: param.count(2_000, { min: 2, about: 'The size of the fleet' }),
    members: param.lever(param.real(0.5, { min: 0, max: 1, about: 'The share of couriers who sign up' })),
    steps: param.lever(
      param.count(3, { min: 0, max: 20, about: 'Members hold out for a pay of 4 and this many raises' }),
    ),
    busy: param.real(0.4, { min: 0.01, max: 0.95, about: 'Orders a round for each courier: the share who are riding' }),
    shifts: param.count(1, { max: 10, about: 'Members form this many crews, which take turns on duty' }),
    doubt: param.real(0, { min: 0, max: 10, about: 'How often in a round a member thinks of leaving' }),
    dues: param.lever(
      param.real(0.1, { min: 0, max: 1, about: "The share of members' fares that goes to the strike fund" }),
    ),
    pushback: param.lever(param.flag(false, { about: 'The platform opens orders at the pay that it has learnt' })),
    labelDelay: param.real(1, { min: 0, max: 20, about: 'How long after a delivery the platform learns from it' }),
    learner: param.learner('retrain', { about: 'How the platform learns its opening pay' }),
  },
  until: 40,
  guide,
  setup(world, { couriers: size, steps, busy, pushback, labelDelay, learner, ...rules }) {
    const usualIncome = USUAL_PAY * busy;
    const couriers = world.population('couriers', size, (random, id) =>
      newCourier((id + 0.5) / size, usualIncome, random),
    );
    const { union, isOnDuty, settle } = organize(world, couriers, { ...rules, usualIncome });
    const { offers, deliveries } = takeOrders(couriers, () => USUAL_PAY + steps.value);

    const app = platform(world, {
      models: world.channel<Model>('models'),
      data: deliveries.pipe(map(({ event }) => lessonOf(event))),
      start: [USUAL_PAY],
      bounds: [[0, USUAL_PAY]],
      loss: meanLoss(),
      labelDelay,
      learner,
    });

    function findIdle(random: Random): Courier | undefined {
      for (let calls = 0; calls < MOST_CALLS; calls++) {
        const courier = couriers.get(random.index(size));
        if (courier && !courier.riding && isOnDuty(courier)) return courier;
      }
      return undefined;
    }

    /** The offer that a courier took, if any did. */
    function dispatch(random: Random): Offer | undefined {
      const opening = pushback.value ? app.deployed[0] : USUAL_PAY;
      for (let raises = 0; raises <= MOST_RAISES; raises++) {
        const [courier, offer] = [findIdle(random), { opening, raises }];
        if (!courier) break;
        if (offers.ask(courier, offer)) return offer;
      }
      return undefined;
    }

    let round = { pay: 0, taken: 0, lost: 0 };
    const customers = world.population('customers', size, () => ({}));
    customers
      .wakes((_customer, random) => random.exponential(busy))
      .subscribe(({ random }) => {
        const offer = dispatch(random);
        if (offer) round.pay += payOf(offer);
        round[offer ? 'taken' : 'lost']++;
      });

    const ratio = (total: number, count: number) => (count > 0 ? total / count : undefined);
    /** Fares for each courier on duty, relative to a world with no collective. */
    const incomeOf = (member: boolean) =>
      ratio(
        couriers.sum((courier) => (courier.member === member ? courier.takings : 0)),
        usualIncome * couriers.sum((courier) => Number(courier.member === member && isOnDuty(courier))),
      );
    world.recordAll(world.every(1), {
      pay: () => ratio(round.pay, round.taken),
      memberIncome: () => incomeOf(true),
      otherIncome: () => incomeOf(false),
      members: () => couriers.mean(({ member }) => Number(member)),
      strikePay: () => union.value.fund.strikePay,
      lost: () => ratio(round.lost, round.taken + round.lost),
    });
    world.every(1).subscribe(() => {
      settle();
      round = { pay: 0, taken: 0, lost: 0 };
    });
  },
});
