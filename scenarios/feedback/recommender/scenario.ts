import {
  diversity,
  type Example,
  logistic,
  type Model,
  mean,
  param,
  platform,
  polarization,
  scenario,
  squaredLoss,
} from 'performative';
import { filter, map, startWith } from 'rxjs';
import { History } from './history.ts';
import { newViewer, read, sessions, takeStock } from './viewer.ts';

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
    learner: param.learner('retrain'),
  },
  until: 30,
  suggestions: {
    '--set drift=0': 'interests that stay put: all of the gain is learning',
    '--set explore=1': 'random pages slow the drift to extremes, but polarise every topic',
    '--set turnover=0.3': 'when no topic is shown for long, the drift stops',
  },
  setup(world, { viewers: size, topics, interest, spread, drift, patience, stamina, explore, turnover, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<Example>('clicks');
    const viewers = world.population('viewers', size, (random) => newViewer(random.normals(topics, interest, spread)));
    const histories: History[] = [];
    // The model is how much of a viewer's past click rate on a topic, above or below a half, will carry on.
    const ranker = platform(world, { models, data, learner, start: [0], bounds: [[-3, 3]], loss: squaredLoss() });

    // The chance of a click on the top item, over that on a random one before any drift, has two parts.
    let gains = { learning: 0, steering: 0, pages: 0 };

    viewers.each((viewer, random) => {
      const history = new History(topics);
      histories.push(history);
      return sessions(viewer, stamina, random, () => {
        const page = history.rank(random.bernoulli(explore.value) ? undefined : ranker.deployed, random);
        const unsteered = logistic(viewer.inborn[page[0]]);
        gains.learning += unsteered - mean(viewer.inborn.map(logistic));
        gains.steering += logistic(viewer.interests[page[0]]) - unsteered;
        gains.pages++;
        read(viewer, page, { drift: drift.value, patience }, random, (topic, clicked) => {
          data.next({ features: history.features(topic), label: Number(clicked) - 0.5 });
          history.note(topic, clicked);
        });
      });
    });

    const catalogue = Array.from({ length: topics }, (_, topic) => topic);
    const replaced = world.channel<number>('replaced topics');
    viewers.on(replaced, (viewer, topic, random) => {
      viewer.interests[topic] = viewer.inborn[topic] = random.normal(interest, spread);
      takeStock(viewer);
    });
    replaced.subscribe((topic) => {
      for (const history of histories) history.forget(topic);
    });

    const rounds = world.every(1).pipe(startWith(0));
    const split = (topic: number) => polarization(Array.from(viewers, (viewer) => logistic(viewer.interests[topic])));
    world.record('extremity', rounds.pipe(map(() => viewers.mean((viewer) => viewer.extremity))));
    world.record('diversity', rounds.pipe(map(() => viewers.mean((viewer) => diversity(viewer.diet)))));
    world.record('polarization', rounds.pipe(map(() => mean(catalogue.map(split)))));
    for (const part of ['learning', 'steering'] as const) {
      world.record(
        part,
        world.every(1).pipe(
          filter(() => gains.pages > 0),
          map(() => gains[part] / gains.pages),
        ),
      );
    }

    world.every(1).subscribe(() => {
      gains = { learning: 0, steering: 0, pages: 0 };
      for (const topic of catalogue) if (world.random('editor').bernoulli(turnover.value)) replaced.next(topic);
    });
  },
});
