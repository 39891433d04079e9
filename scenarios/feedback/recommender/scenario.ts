import { diversity, logistic, mean, param, polarization, scenario } from 'performative';
import { startWith } from 'rxjs';
import { guide } from './guide.ts';
import { deployTable, deployWeight } from './platforms.ts';
import { type Candidate, type Impression, rank } from './ranker.ts';
import { newViewer, pageTurns, read, takeStock } from './viewer.ts';

export default scenario({
  name: 'recommender',
  about: 'Does a recommender learn what viewers like, or teach them?',
  params: {
    viewers: param.count(300, { about: 'People who each come for a session about once a round' }),
    topics: param.count(8, { max: 100, about: 'The topics in the catalogue' }),
    interest: param.real(0, { min: -5, max: 5, about: 'The mean first interest, as the log of the odds of a click' }),
    spread: param.real(0.5, { min: 0, max: 5, about: 'The standard deviation of first interests' }),
    drift: param.lever(
      param.real(0.2, { min: 0, max: 2, about: 'What a click adds to an interest, and a skip takes' }),
    ),
    patience: param.real(0.6, { min: 0, max: 1, about: 'The chance of looking one place further down a page' }),
    stamina: param.count(4, { max: 50, about: 'Pages in a session; one without a click counts double' }),
    explore: param.lever(param.real(0, { min: 0, max: 1, about: 'The share of pages that are in random order' })),
    turnover: param.lever(
      param.real(0, { min: 0, max: 1, about: 'The chance a round that a new topic replaces each' }),
    ),
    deploys: param.choice('table', ['table', 'weight'], {
      about: "The model: a table of each viewer's clicks with a weight, or the weight alone, which analyze can search",
    }),
    learner: param.learner('retrain', { about: 'How the platform learns the weight' }),
  },
  until: 30,
  guide,
  setup(world, { viewers: size, topics, interest, spread, deploys, learner, ...rules }) {
    const { drift, patience, stamina, explore, turnover } = rules;
    const impressions = world.channel<Impression>('clicks');
    const viewers = world.population('viewers', size, (random) => newViewer(random.normals(topics, interest, spread)));
    // A new topic takes the slot of the one that it replaces, but has a number of its own.
    const slots = Array.from({ length: topics }, (_, slot) => slot);
    const catalogue = [...slots];

    const deploy = deploys === 'table' ? deployTable : deployWeight;
    const { ranker, tables } = deploy(world, { impressions, learner, viewers: size, catalogue });

    /** By viewer, then by slot. */
    const candidates = new Map<number, Candidate[]>();
    const unseen = (viewer: number, topic: number) => ({ viewer, topic, recent: { shown: 0, clicked: 0 } });
    tables.subscribe(() => {
      for (const own of candidates.values()) for (const { recent } of own) recent.shown = recent.clicked = 0;
    });

    // The top item's gain in click rate over a random one, split into learning and steering, summed over a round.
    let gains = { learning: 0, steering: 0, pages: 0 };

    pageTurns(viewers, stamina).subscribe(({ agent: viewer, random }) => {
      const id = viewers.idOf(viewer);
      const own = candidates.get(id) ?? catalogue.map((topic) => unseen(id, topic));
      candidates.set(id, own);
      const page = rank(random.bernoulli(explore.value) ? undefined : ranker(), own, random);
      const unsteered = logistic(viewer.inborn[page[0]]);
      gains.learning += unsteered - mean(viewer.inborn.map(logistic));
      gains.steering += logistic(viewer.interests[page[0]]) - unsteered;
      gains.pages++;
      read(viewer, page, { drift: drift.value, patience }, random, (slot, clicked) => {
        const { topic, recent } = own[slot];
        impressions.next({ viewer: id, topic, recent: { shown: recent.shown, clicked: recent.clicked }, clicked });
        recent.shown++;
        recent.clicked += Number(clicked);
      });
    });

    const replaced = world.channel<number>('replaced topics');
    viewers.on(replaced, (viewer, slot, random) => {
      viewer.interests[slot] = viewer.inborn[slot] = random.normal(interest, spread);
      takeStock(viewer);
    });
    replaced.subscribe((slot) => {
      catalogue[slot] = Math.max(...catalogue) + 1;
      for (const [id, own] of candidates) own[slot] = unseen(id, catalogue[slot]);
    });

    const split = (slot: number) => polarization(Array.from(viewers, (viewer) => logistic(viewer.interests[slot])));
    const perPage = (total: number) => (gains.pages > 0 ? total / gains.pages : undefined);
    world.recordAll(world.every(1).pipe(startWith(0)), {
      extremity: () => viewers.mean((viewer) => viewer.extremity),
      diversity: () => viewers.mean((viewer) => diversity(viewer.diet)),
      polarization: () => mean(slots.map(split)),
      learning: () => perPage(gains.learning),
      steering: () => perPage(gains.steering),
    });

    world.every(1).subscribe(() => {
      gains = { learning: 0, steering: 0, pages: 0 };
      for (const slot of slots) if (world.random('editor').bernoulli(turnover.value)) replaced.next(slot);
    });
  },
});
