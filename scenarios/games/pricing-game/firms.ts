import {
  type Bounds,
  createLearner,
  defineLoss,
  type Fit,
  fitOf,
  type Learner,
  type Loss,
  type Model,
  meanLoss,
  platform,
  type Vector,
  type World,
} from 'performative';
import { map, type Observable } from 'rxjs';

/** What firms have to go by. A booking is one rider's number of rides with each firm. */
interface Market {
  bookings: Observable<Vector>;
  riders: number;
  start: Model;
  ridge: number;
}

/** A firm or a cartel. The sellers' models, concatenated, are the firms' prices. */
export interface Seller {
  readonly deployed: Model;
  readonly best: Model;
}

const PRICE_RANGE: Bounds[number] = [0, 1_000];

export const profit = (price: number, rides: number, ridge: number): number => price * rides - (ridge * price ** 2) / 2;

function lostProfit(ridge: number): Loss<number> {
  // Taking the rides as given, the best price is their mean over the ridge.
  const fit = (dimension: number): Fit<number> => {
    const { add, solve } = fitOf(meanLoss(), dimension);
    return { add: (rides) => add(rides / ridge), solve };
  };
  return defineLoss({
    value: ([price], rides) => -profit(price, rides, ridge),
    gradient: ([price], rides) => [ridge * price - rides],
    fit: ridge > 0 ? fit : undefined,
  });
}

/** Each firm sees only its own bookings. */
export const rivals = (
  world: World,
  { bookings, start, ridge }: Market,
  learnerOf: (firm: number) => Learner,
): Seller[] =>
  start.map((price, firm) =>
    platform(world, {
      name: `firm${firm + 1}`,
      models: world.channel<Model>(`firm${firm + 1} prices`),
      data: bookings.pipe(map((rides) => rides[firm])),
      learner: learnerOf(firm),
      start: [price],
      names: ['price'],
      bounds: [PRICE_RANGE],
      loss: lostProfit(ridge),
    }),
  );

/**
 * Firms try prices for 1, 2 or 4 rounds at a time, so that a rival's trials average out of each one's gradient estimate.
 * They say how far to stray. Left to find that out, the learner would also wait for trials to prove each gain.
 */
export const experimenters = (world: World, market: Market): Seller[] =>
  rivals(world, market, (firm) =>
    createLearner('performative-gradient', {
      samples: market.riders * 2 ** (firm % 3),
      radius: Math.max(1, market.start[firm]) / 5,
    }),
  );

/** One office sets every price, and tries changes out on the sum of the profits. */
export const cartel = (world: World, { bookings, start, ridge }: Market): Seller[] => [
  platform(world, {
    models: world.channel<Model>('cartel prices'),
    data: bookings,
    learner: createLearner('derivative-free'),
    start,
    bounds: start.map(() => PRICE_RANGE),
    loss: (prices, rides) => prices.reduce((total, price, firm) => total - profit(price, rides[firm], ridge), 0),
  }),
];
