import { clamp, firstPassing, param, scenario } from 'performative';
import { guide } from './guide.ts';

interface Content {
  /** −1 is just the first audience's taste, 1 the second's, and 0 halfway. */
  tilt: number;
  cost: number;
}

/** For each audience, the scores that it took to be recommended, in ascending order. */
type Bars = Float64Array[];

const AUDIENCES = [-1, 1];

const shareBelow = (score: number, sorted: Float64Array) =>
  firstPassing(sorted, (other) => other >= score) / sorted.length;

export default scenario({
  name: 'creators',
  about: 'When does a recommender make creators specialize?',
  params: {
    creators: param.count(1_000, { min: 2, about: 'Each has one piece of content; there are two viewers for each' }),
    rivals: param.count(4, { min: 2, max: 20, about: 'The creators who compete for one recommendation' }),
    angle: param.real(60, { min: 1, max: 90, about: "Degrees between the two audiences' tastes" }),
    exponent: param.real(6, { min: 1, max: 40, about: 'Content costs its quality to this power' }),
    personalization: param.lever(
      param.real(1, { min: 0, max: 1, about: "Rank by the viewer's own taste (1), or by the average one (0)" }),
    ),
    adapt: param.lever(
      param.real(0.5, { min: 0, max: 1, about: 'The chance that a creator tries an idea in a round' }),
    ),
    inertia: param.real(0.05, { min: 0, max: 1, about: 'The gain that an idea must promise to be taken up' }),
    probeTilt: param.real(1, { min: -1, max: 1, about: 'Content to try out: for one audience (±1) or both (0)' }),
    probeCost: param.real(0.8, { min: 0, max: 2, about: 'What that content costs' }),
  },
  until: 60,
  guide,
  setup(world, { creators: size, rivals, angle, exponent, personalization, adapt, inertia, probeTilt, probeCost }) {
    /** The inner product of a piece of content with the taste that the platform ascribes to an audience. */
    const score = ({ tilt, cost }: Content, audience: number) =>
      cost ** (1 / exponent) * Math.cos(((tilt - audience * personalization.value) * angle * Math.PI) / 360);

    /** Each audience pays 1 to the winner of a contest. */
    const profitOf = (content: Content, bars: Bars) =>
      AUDIENCES.reduce((sum, audience, at) => sum + shareBelow(score(content, audience), bars[at]), -content.cost);

    // All start in one genre, with costs drawn from the mixed equilibrium of a contest in quality alone.
    const creators = world.population('creators', size, (random) => ({
      tilt: 0,
      cost: 2 * random.uniform() ** (rivals - 1),
      views: 0,
    }));
    const viewers = world.population('viewers', 2 * size, (_random, id) => ({
      audience: AUDIENCES[id % 2],
      watchedTilt: 0,
      bar: 0,
    }));

    const contests = world.channel('contests');
    const catalogue = [...creators];
    viewers.on(contests, (viewer, _contest, random) => {
      let [winner, best] = [catalogue[0], -1];
      for (let entry = 0; entry < rivals; entry++) {
        // This ends as the best score of all entrants but the last: a sample of what it takes to win.
        viewer.bar = best;
        const creator = random.pick(catalogue);
        const merit = score(creator, viewer.audience);
        if (merit > best) [winner, best] = [creator, merit];
      }
      viewer.watchedTilt = winner.tilt;
      winner.views++;
    });

    const analytics = world.channel<Bars>('analytics');
    world.recordAll(analytics, {
      specialization: () => viewers.mean((viewer) => Math.abs(viewer.watchedTilt)),
      profit: (bars) => creators.mean((creator) => profitOf(creator, bars)),
      probe: (bars) => profitOf({ tilt: probeTilt, cost: probeCost }, bars),
    });

    creators.on(analytics, (creator, bars, random) => {
      if (!random.bernoulli(adapt.value)) return;
      const tilt = clamp(random.normal(creator.tilt, 0.5), -1, 1);
      const idea = { tilt, cost: clamp(random.normal(creator.cost, 0.3), 0, 2) };
      if (profitOf(idea, bars) > profitOf(creator, bars) + inertia) Object.assign(creator, idea);
    });

    world.every(1).subscribe(() => {
      contests.next();
      const everyone = [...viewers];
      const barsOf = (audience: number) =>
        everyone.filter((viewer) => viewer.audience === audience).map(({ bar }) => bar);
      analytics.next(AUDIENCES.map((audience) => Float64Array.from(barsOf(audience)).sort()));
    });
  },
});
