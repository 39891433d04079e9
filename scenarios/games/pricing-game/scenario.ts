import { InputError, param, scenario, sum, type Vector, zeros } from 'performative';
import { map, merge, timer } from 'rxjs';
import { cartel, experimenters, profit, rivals } from './firms.ts';
import { guide } from './guide.ts';

export default scenario({
  name: 'pricing-game',
  about: 'Where do prices end up, when rival firms each learn from their own demand?',
  params: {
    riders: param.count(1_000, { about: 'How many book rides each round' }),
    firms: param.count(2, { min: 2, max: 10, about: 'How many compete for them' }),
    demand: param.real(12, { min: 0, max: 100, about: "A rider's mean number of rides with a firm, if all are free" }),
    ownSlope: param.real(1, { min: 0.01, max: 10, about: "The rides lost per unit of a firm's own price" }),
    crossSlope: param.lever(
      param.real(0.5, { min: 0, max: 10, about: "The rides gained per unit of its rivals' mean price" }),
    ),
    ridge: param.real(2, { min: 0, max: 20, about: 'A firm pays ridge × price² / 2 a rider for a high price' }),
    spread: param.real(0.1, { min: 0, max: 1, about: 'How far valuations differ from their mean, as a share of it' }),
    play: param.choice('retrain', ['retrain', 'nash', 'cartel'], {
      about: 'Each firm runs `learner`; each learns its own effect on demand; or they maximize joint profit',
    }),
    start: param.reals([2, 6], { min: 0, max: 1_000, about: 'The first prices, repeated if there are more firms' }),
    learner: param.learner('retrain', { about: 'How each firm learns, if play is "retrain"' }),
  },
  until: 80,
  guide,
  setup(world, { riders: size, firms, demand, ownSlope, crossSlope, ridge, spread, play, start, learner }) {
    if (start.length === 0) throw new InputError('start needs at least one price, as in --set start=2,6.');
    if (play !== 'retrain' && !learner.isDefault) {
      throw new InputError(
        `play=${play} has a learner of its own. Leave out learner and its settings, or --set play=retrain.`,
      );
    }
    const offers = world.channel<Vector>('offers');
    const bookings = world.channel<Vector>('bookings');
    const riders = world.population('riders', size, (random) => ({
      rides: 0,
      spent: 0,
      /** With each firm, the k-th ride is worth this less k / ownSlope. The last draw dithers the rounding down. */
      valuations: zeros(firms).map(
        () => (demand * random.uniform(1 - spread, 1 + spread) + random.uniform()) / ownSlope,
      ),
      booked: zeros(firms),
    }));

    riders.on(offers, (rider, prices) => {
      const allPrices = sum(prices);
      rider.rides = rider.spent = 0;
      for (let firm = 0; firm < firms; firm++) {
        // A ride is worth more when going with a rival instead would be dear.
        const saving = ((crossSlope.value / ownSlope) * (allPrices - prices[firm])) / (firms - 1);
        const surplus = rider.valuations[firm] + saving - prices[firm];
        rider.booked[firm] = Math.max(0, Math.floor(ownSlope * surplus));
        rider.rides += rider.booked[firm];
        rider.spent += rider.booked[firm] * prices[firm];
      }
      bookings.next(rider.booked);
    });

    const market = { bookings, riders: size, ridge, start: zeros(firms).map((_, firm) => start[firm % start.length]) };
    const sellers =
      play === 'retrain' ? rivals(world, market, () => learner) : { nash: experimenters, cartel }[play](world, market);

    // Riders book between rounds, when every firm has posted its price.
    timer(0.5, 1)
      .pipe(map(() => sellers.flatMap(({ deployed }) => deployed)))
      .subscribe(offers);
    const profits = (prices: Vector) =>
      prices.map((price, firm) => riders.mean(({ booked }) => profit(price, booked[firm], ridge)));
    // A firm that experiments posts prices on either side of the one recorded here.
    world.record('prices', merge(world.at(0), world.every(1)).pipe(map(() => sellers.flatMap(({ best }) => best))));
    world.record('profits', offers.pipe(map(profits)));
  },
});
