import {
  collective,
  createLearner,
  delayEach,
  diversity,
  InputError,
  param,
  platform,
  type Random,
  scenario,
} from 'performative';
import { map, tap } from 'rxjs';
import { boxOffice, type Viewing } from './box-office.ts';
import { checked, type Factorization, fit, predict, type Rating, refit, rmse, squaredError } from './factorization.ts';
import { guide } from './guide.ts';
import { filmCalled, generatedHistory, mostRated, opinion, readHistory } from './history.ts';
import { newViewer, pageFor, pickFrom, remember, type Viewer } from './viewer.ts';

const isForTesting = (_rating: Rating, row: number) => row % 5 === 0;

export default scenario({
  name: 'ratings',
  about: 'Does a recommender narrow what people watch, as it learns from their ratings?',
  params: {
    data: param.table({ about: 'A table of past ratings. Without one, they are generated' }),
    viewer: param.text('viewer', { about: 'The column of viewers' }),
    film: param.text('film', { about: 'The column of films' }),
    rating: param.text('rating', { about: 'The column of ratings' }),
    viewers: param.count(200, { about: 'How many to generate' }),
    taste: param.real(0.5, { min: 0, max: 5, about: 'The spread of generated tastes. That of quality is 1' }),
    films: param.count(150, { about: 'How many are on offer. Of a table, the most rated' }),
    slots: param.count(5, { max: 100, about: 'The films on a page' }),
    browse: param.lever(param.real(0.1, { min: 0, max: 1, about: 'The chance of ignoring the page for any film' })),
    lag: param.real(1, { min: 0, max: 20, about: 'The mean wait, in weeks, between watching and rating' }),
    factors: param.count(2, { min: 0, max: 50, about: "The recommender's factors for each viewer and film" }),
    ridge: param.real(2, { min: 0.01, max: 1000, about: 'Its penalty on the squares of offsets and factors' }),
    retrains: param.flag(true, { about: 'Whether it learns from new ratings, or keeps its first model' }),
    fans: param.lever(param.real(0, { min: 0, max: 1, about: 'The share of viewers in the fan club' })),
    tactic: param.lever(
      param.choice('boost', ['boost', 'strike'], { about: 'Fans give their favourite top marks, or rate nothing' }),
    ),
    favourite: param.text('', { about: "The fans' film. Default: one of middling quality" }),
    learner: param.learner('retrain', { settings: { retrain: { data: 'all' } } }),
  },
  until: 20,
  guide,
  setup(world, params) {
    const { data: table, films, slots, browse, lag, factors, ridge, retrains, tactic, learner } = params;
    if (!retrains && !learner.isDefault) throw new InputError('Leave out either retrains=false or the learner.');
    const history = table
      ? readHistory(table, params, world.random('tastes'))
      : generatedHistory(params, world.random('history'));
    const { tastes } = history;
    const catalogue = mostRated(history, films);
    const shape = { viewers: tastes.model.viewers.length, films: history.titles.length, factors };
    const testing = history.ratings.filter(isForTesting);
    const training = history.ratings.filter((rating, row) => !isForTesting(rating, row));

    const models = world.channel<Factorization>('models');
    const ratings = world.channel<Rating>('ratings');
    const viewings = world.channel<Viewing>('viewings');
    const viewers = world.population('viewers', shape.viewers, (random) => newViewer(lag, random));

    const service = platform(world, {
      models,
      data: ratings,
      learner: retrains ? learner : createLearner('frozen'),
      start: fit(training, shape, ridge, world.random('first fit')),
      train: (fresh, previous, random) => refit([...training, ...fresh], previous, ridge, random),
      loss: squaredError,
      fromJson: (json: Factorization) => checked(json, shape),
    });

    const club = world.store('fan club', {
      film: filmCalled(params.favourite, catalogue, history),
      ledger: { boost: 0, strike: 0 },
    });
    const fans = collective(world, {
      platform: service,
      population: viewers,
      members: params.fans,
      strategy(rating) {
        if (tactic.value === 'boost' && rating.film !== club.value.film) return rating;
        club.update(({ ledger }) => {
          ledger[tactic.value]++;
        });
        return tactic.value === 'boost' ? { ...rating, stars: tastes.best } : null;
      },
    });

    function choose(viewer: Viewer, page: number[], random: Random): number {
      if (tactic.value === 'boost' && fans.has(viewer) && !viewer.hasRallied) {
        viewer.hasRallied = true;
        return club.value.film;
      }
      if (random.bernoulli(browse.value) || page.length === 0) return random.pick(catalogue);
      return pickFrom(page, viewers.idOf(viewer), tastes, random);
    }

    // Each comes on their own clock, picks a film, and rates it some time later.
    viewers
      .wakes((viewer, random) => random.exponential(viewer.appetite))
      .pipe(
        map(({ agent, random }) => {
          const id = viewers.idOf(agent);
          const page = pageFor(service.deployed, id, agent, catalogue, slots);
          const film = choose(agent, page, random);
          return { agent, random, event: { film, page, enjoyment: predict(tastes.model, id, film) } };
        }),
        tap(({ agent, event }) => {
          remember(agent, event.film);
          viewings.next(event);
        }),
        delayEach((viewer, random) => viewer.lag * random.exponential(1)),
      )
      .subscribe(({ agent, event: { film }, random }) => {
        const viewer = viewers.idOf(agent);
        ratings.next({ viewer, film, stars: opinion(tastes, viewer, film, random) });
      });

    const week = boxOffice(world, viewings, shape.films);
    world.record('testRmse', models.pipe(map((model) => rmse(model, testing))));
    world.recordAll(week.changes, {
      variety: () => diversity(week.value.films.watched),
      enjoyment: () => week.value.enjoyment / week.value.viewings,
      exposure: () => week.value.films.shown[club.value.film] / week.value.viewings,
      edited: () => club.value.ledger.boost + club.value.ledger.strike,
    });
  },
});
