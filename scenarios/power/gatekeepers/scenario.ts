import { gameThreshold, type Model, param, platform, scenario, zeros } from 'performative';
import { merge } from 'rxjs';
import { type Application, custom, lostProfit, shownOnly, ungamed, worth } from './applications.ts';
import { learnerOrTrials, naively, Trials } from './firms.ts';
import { guide } from './guide.ts';

interface Terms {
  /** The first firm's threshold. */
  own: number;
  /** An absent rival's is Infinity. */
  rival: number;
  /** A personal threshold: this far above the person's own talent, if that is higher. */
  demand: number;
}

/** People aim at the lower threshold. */
const barFor = (talent: number, { own, rival, demand }: Terms) => Math.max(Math.min(own, rival), talent + demand);

/** The thresholds over which power is measured, and the personal demands, as multiples of the reach. */
const THRESHOLDS = Array.from({ length: 12 }, (_, index) => (index + 1) / 10);
const DEMANDS = [0.5, 1, 1.5];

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
    learner: learnerOrTrials,
  },
  until: 30,
  guide,
  setup(world, { people: size, reach, market, naive, start, learner }) {
    const people = world.population('people', size, (random, id) => {
      const talent = (id + random.uniform()) / size;
      return { shown: talent, talent, accepted: false };
    });

    let rival = Infinity;
    const applicationOf = ({ talent, shown }: { talent: number; shown: number }) => ({
      talent,
      shown,
      limit: talent + reach,
      rival,
    });

    const offers = world.channel<Terms>('offers');
    const applications = world.channel<Application>('applications');
    people.on(offers, (person, terms) => {
      const bar = barFor(person.talent, terms);
      person.shown = gameThreshold(person.talent, bar, reach);
      person.accepted = person.shown >= bar;
      applications.next(applicationOf(person));
    });

    // In a survey everyone says what they would do under each of some terms, and nothing changes.
    const surveys = world.channel<readonly Terms[]>('surveys');
    let [earnings, movement] = [zeros(0), zeros(0)];
    people.on(surveys, ({ talent }, menu) => {
      const withoutFirstFirm = gameThreshold(talent, rival, reach);
      menu.forEach((terms, option) => {
        const bar = barFor(talent, terms);
        const shown = gameThreshold(talent, bar, reach);
        if (shown >= bar) earnings[option] += worth(talent);
        movement[option] += Math.abs(shown - withoutFirstFirm);
      });
    });
    const survey = (menu: readonly Terms[]) => {
      [earnings, movement] = [zeros(menu.length), zeros(menu.length)];
      surveys.next(menu);
      return menu.map(({ own, rival }, option) => ({
        profit: (custom(own, rival) * earnings[option]) / size,
        movement: movement[option] / size,
      }));
    };

    /** The most that the first firm can move people on average, from where they would be without it. */
    const measurePower = () => {
      const common = THRESHOLDS.map((own) => ({ own, rival, demand: 0 }));
      const personal = DEMANDS.map((multiple) => ({ own: 0, rival: Infinity, demand: multiple * reach }));
      const movements = survey(market.value === 'personalized' ? [...common, ...personal] : common)
        .filter(({ profit }) => market.value !== 'competition' || profit >= 0)
        .map(({ movement }) => movement);
      return Math.max(0, ...movements);
    };

    const termsFor = ([own]: Model): Terms => ({ own, rival, demand: market.value === 'personalized' ? reach : 0 });
    const rounds = world.channel<Terms>('rounds');
    world.recordAll(rounds, {
      power: measurePower,
      threshold: ({ own, rival }) => Math.min(own, rival),
      profit: (terms) => survey([terms])[0].profit,
    });

    const trials = new Trials();
    const isRivalsTurn = () => market.value === 'competition' && world.now % 2 === 1;
    const tuning = learner ?? trials.learner({ rival: () => rival, isOurTurn: () => !isRivalsTurn() });
    const models = world.channel<Model>('models');
    models.subscribe((model) => offers.next(termsFor(model)));
    const firm = platform(world, {
      models,
      data: applications,
      learner: naive ? naively(tuning) : tuning,
      start: [start],
      names: ['threshold'],
      bounds: [[0, 1.5]],
      loss: lostProfit,
      coding: shownOnly,
    });
    merge(world.at(0), world.every(1)).subscribe(() => rounds.next(termsFor(firm.deployed)));

    firm.roundEnds.subscribe(() => {
      if (!isRivalsTurn()) return;
      const seen = Array.from(people, applicationOf);
      rival = trials.bestThreshold(rival, firm.deployed[0], naive ? seen.map(ungamed) : seen);
    });
    market.changes.subscribe(() => {
      rival = Infinity;
      trials.restart();
    });
  },
});
