import { type Example, type Model, param, platform, scenario, squaredLoss } from 'performative';
import { map } from 'rxjs';
import { guide } from './guide.ts';

export default scenario({
  name: 'house-prices',
  about: 'Can a price estimate look accurate just because buyers and sellers believe it?',
  params: {
    homes: param.count(2_000, { about: 'How many homes there are, and as many buyers' }),
    anchoring: param.lever(
      param.real(0.9, { min: 0, max: 1, about: "The weight that people give the site's estimate over their own view" }),
    ),
    rate: param.lever(param.real(3, { min: 1, max: 10, about: 'What a square metre is worth, in thousands' })),
    start: param.real(4, { min: 1, max: 10, about: "The site's first guess at that rate" }),
    charm: param.real(20, { min: 0, max: 50, about: 'The spread of the worth that the site cannot see, in thousands' }),
    taste: param.real(15, { min: 0, max: 50, about: "The spread of people's own views of one home, in thousands" }),
    listing: param.real(0.2, { min: 0.01, max: 1, about: 'The chance that a home is put up for sale in a month' }),
    learner: param.learner('retrain'),
  },
  until: 24,
  guide,
  setup(world, { homes: size, anchoring, rate, start, charm, taste, listing, learner }) {
    const models = world.channel<Model>('models');
    const sales = world.channel<Example>('sales');
    const homes = world.population('homes', size, (random) => {
      const area = random.uniform(50, 150);
      return { area, estimate: start * area, price: 0, charm: random.normal(0, charm) };
    });
    const buyers = world.population('buyers', size, () => ({ overpaid: 0, bought: 0 }));

    const worthOf = (home: { area: number; charm: number }) => rate.value * home.area + home.charm;
    const anchored = (view: number, estimate: number) => view + anchoring.value * (estimate - view);

    // A buyer who would pay the asking price meets the seller halfway, and replies with the price agreed.
    const viewings = buyers.inbox(
      'viewings',
      (buyer, offer: { worth: number; estimate: number; asking: number }, random) => {
        const bid = anchored(random.normal(offer.worth, taste), offer.estimate);
        if (bid < offer.asking) return undefined;
        const price = (bid + offer.asking) / 2;
        buyer.overpaid += price - offer.worth;
        buyer.bought++;
        return price;
      },
    );

    homes.on(models, (home, [perSquareMetre], random) => {
      home.estimate = perSquareMetre * home.area;
      if (!random.bernoulli(listing)) return;
      const [worth, estimate] = [worthOf(home), home.estimate];
      const asking = anchored(random.normal(worth, taste), estimate);
      const [buyer] = buyers.sample(1, random);
      const price = viewings.ask(buyer, { worth, estimate, asking });
      if (price === undefined) return;
      home.price = price;
      sales.next({ features: [home.area], label: price });
    });

    const site = platform(world, {
      models,
      data: sales,
      learner,
      start: [start],
      names: ['price of a square metre'],
      bounds: [[0, 20]],
      loss: squaredLoss(),
    });

    // Both are root mean squares. The site can measure only the first: nobody tells it what a home is worth.
    const missedPrice = site.average(([perSquareMetre], sale) => (perSquareMetre * sale.features[0] - sale.label) ** 2);
    const missedWorth = site.roundEnds.pipe(map(() => homes.mean((home) => (home.estimate - worthOf(home)) ** 2)));
    world.record('measuredError', missedPrice.pipe(map(Math.sqrt)));
    world.record('trueError', missedWorth.pipe(map(Math.sqrt)));
    world.record(
      'paid',
      site.average((_model, sale) => sale.label / sale.features[0]),
    );
  },
});
