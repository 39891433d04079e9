import { type CrowdItem, delayEach, type Population, type Random } from 'performative';
import { type Observable, Subject, tap } from 'rxjs';

export interface Courier {
  /** Place in the queue to sign up, from 0 to 1. */
  keenness: number;
  member: boolean;
  /** The least pay for which this courier rides at all. */
  floor: number;
  /** How far their income may fall behind that of outsiders before they leave the collective. */
  solidarity: number;
  riding: boolean;
  /** Fares of the orders taken in this round. */
  takings: number;
  /** A running mean of what they keep in a round on duty. */
  income: number;
}

export interface Offer {
  opening: number;
  /** Each refusal raises the pay to the next whole number. */
  raises: number;
}

/** What an order opens at, unless the platform pushes back. */
export const USUAL_PAY = 4;
const DELIVERY_TIME = 1;

export const payOf = ({ opening, raises }: Offer) => (raises === 0 ? opening : Math.floor(opening) + raises);

/** `usualIncome` is what a courier earns in a round if there is no collective. */
export const newCourier = (keenness: number, usualIncome: number, random: Random): Courier => ({
  keenness,
  member: false,
  floor: random.uniform(USUAL_PAY / 2, USUAL_PAY),
  solidarity: usualIncome * random.exponential(1),
  riding: false,
  takings: 0,
  income: usualIncome,
});

/** Couriers answer offers at once. An order that one takes comes out of `deliveries` when it has been delivered. */
export function takeOrders(couriers: Population<Courier>, demand: () => number) {
  const taken = new Subject<CrowdItem<Courier, Offer>>();
  const offers = couriers.inbox<Offer, boolean>('offers', (courier, offer, random) => {
    if (payOf(offer) < (courier.member ? demand() : courier.floor)) return false;
    courier.riding = true;
    courier.takings += payOf(offer);
    taken.next({ agent: courier, event: offer, random });
    return true;
  });
  const deliveries: Observable<CrowdItem<Courier, Offer>> = taken.pipe(
    delayEach(DELIVERY_TIME),
    tap(({ agent }) => {
      agent.riding = false;
    }),
  );
  return { offers, deliveries };
}
