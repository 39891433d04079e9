import { bestChoice, gameThreshold, param, scenario, zeros } from 'performative';
import { map, merge, share } from 'rxjs';

interface Terms {
  /** Of the firm and of its rival. An absent firm's is Infinity. */
  thresholds: readonly number[];
  /** A personal threshold: this far above the person's own talent, if that is higher. */
  demand: number;
  /** Nobody can game a threshold that they do not know. */
  secret: boolean;
}

const termsOf = (thresholds: readonly number[], demand = 0, secret = false): Terms => ({ thresholds, demand, secret });

/** The thresholds over which power is measured, and the personal demands, as multiples of the reach. */
const THRESHOLDS = Array.from({ length: 12 }, (_, index) => (index + 1) / 10);
const DEMANDS = [0.5, 1, 1.5];
const [FIRST_STEP, LAST_STEP] = [0.1, 1e-6];

export default scenario({
  name: 'gatekeepers',
  about: 'How far can one firm move the people who want to pass its threshold?',
  params: {
    people: param.count(1_000, { about: 'Their talents are spread evenly from 0 to 1' }),
    reach: param.real(0.2, {
      min: 0,
      max: 1 / 3,
      about: 'How much a person will overstate their talent to be accepted',
    }),
    market: param.lever(
      param.choice('monopoly', ['monopoly', 'personalized', 'competition'], {
        about: 'One firm with one threshold, one with a threshold for each person, or two firms',
      }),
    ),
    naive: param.flag(false, { about: 'Firms tune their thresholds on people who do not game' }),
    start: param.real(1, { min: 0, max: 1, about: 'The first threshold' }),
  },
  until: 30,
  suggestions: {
    '--set market=personalized': 'a threshold for each person, and ten times the power',
    '--set market=competition': 'two firms undercut each other until neither has any',
    '--set naive=true --set reach=0.05': 'a firm with little power loses little by ignoring it',
  },
  setup(world, { people: size, reach, market, naive, start }) {
    const people = world.population('people', size, (random, id) => {
      const talent = (id + random.uniform()) / size;
      return { shown: talent, talent, accepted: false };
    });

    /** People aim at the lower threshold. */
    const barFor = (talent: number, { thresholds, demand }: Terms) =>
      Math.max(Math.min(thresholds[0], thresholds[1]), talent + demand);

    const offers = world.channel<Terms>('offers');
    people.on(offers, (person, terms) => {
      const bar = barFor(person.talent, terms);
      person.shown = gameThreshold(person.talent, bar, reach);
      person.accepted = person.shown >= bar;
    });

    // In a trial everyone says what they would do under each of some terms, and nothing changes.
    const trials = world.channel<readonly Terms[]>('trials');
    let [earnings, movement] = [zeros(0), zeros(0)];
    people.on(trials, ({ talent }, menu) => {
      const withoutFirstFirm = gameThreshold(talent, menu[0].thresholds[1], reach);
      menu.forEach((terms, option) => {
        const bar = barFor(talent, terms);
        const shown = gameThreshold(talent, bar, terms.secret ? 0 : reach);
        if (shown >= bar) earnings[option] += 3 * talent - 2;
        movement[option] += Math.abs(shown - withoutFirstFirm);
      });
    });

    /** Equal thresholds split the custom evenly. */
    const tryOut = (menu: readonly Terms[], firm: number) => {
      [earnings, movement] = [zeros(menu.length), zeros(menu.length)];
      trials.next(menu);
      return menu.map(({ thresholds }, option) => {
        const [own, rival] = [thresholds[firm], thresholds[1 - firm]];
        const custom = own === rival ? 0.5 : Number(own < rival);
        return { profit: (custom * earnings[option]) / size, movement: movement[option] / size };
      });
    };

    const thresholds = [start, Infinity];
    let step = FIRST_STEP;
    market.changes.subscribe(() => {
      thresholds[1] = Infinity;
      step = FIRST_STEP;
    });

    /** A firm matches the lowest threshold or steps either side of it, and takes finer steps once matching is best. */
    const adjust = (firm: number) => {
      const options = [0, -step, step].map((change) => Math.min(...thresholds) + change);
      const menu = options.map((option) => termsOf(thresholds.with(firm, option), 0, naive));
      const best = bestChoice(tryOut(menu, firm).map(({ profit }) => profit));
      thresholds[firm] = options[best];
      if (best === 0) step = Math.max(LAST_STEP, step / 2);
    };

    /** The most that the first firm can move people on average, from where they would be without it. */
    const measurePower = () => {
      const common = THRESHOLDS.map((threshold) => termsOf(thresholds.with(0, threshold)));
      const personal = DEMANDS.map((multiple) => termsOf([0, Infinity], multiple * reach));
      const movements = tryOut(market.value === 'personalized' ? [...common, ...personal] : common, 0)
        .filter(({ profit }) => market.value !== 'competition' || profit >= 0)
        .map(({ movement }) => movement);
      return Math.max(0, ...movements);
    };

    const rounds = merge(world.at(0), world.every(1)).pipe(
      map((time) => {
        if (time > 0) adjust(market.value === 'competition' ? time % 2 : 0);
        const published = termsOf([...thresholds], market.value === 'personalized' ? reach : 0);
        offers.next(published);
        const [{ profit }] = tryOut([published], 0);
        return { power: measurePower(), threshold: Math.min(...thresholds), profit };
      }),
      share(),
    );
    for (const name of ['power', 'threshold', 'profit'] as const)
      world.record(name, rounds.pipe(map((round) => round[name])));
  },
});
