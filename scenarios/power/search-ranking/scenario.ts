import { experiment, param, scanList, scenario } from 'performative';
import { filter, map } from 'rxjs';
import { guide } from './guide.ts';

const ARRANGEMENTS = ['swap', 'boxes', 'boxes-and-swap'] as const;

/** Two rival sites, one of which is the best result, come before the other results. */
const RESULTS = ['best', 'second', 'other', 'other', 'other'] as const;
type Item = (typeof RESULTS)[number] | 'box';

/** How much likelier the best result is to suit, for each unit by which its ranking score leads. */
export const MERIT = 0.2;

export default scenario({
  name: 'search-ranking',
  about: 'How much can a search engine change what people click, by the layout alone?',
  params: {
    searchers: param.count(5_000, { about: 'Each searches once a round' }),
    arrangement: param.lever(
      param.choice('swap', ARRANGEMENTS, { about: 'Swap the first two results, add boxes on top, or do both' }),
    ),
    treated: param.lever(param.real(0.5, { min: 0, max: 1, about: 'The share of pages that are rearranged' })),
    boxesBelow: param.lever(param.flag(false, { about: 'A remedy: boxes must follow the first two results' })),
    boxes: param.count(2, { max: 10, about: 'How many boxes are added' }),
    appeal: param.real(0.4, { min: 0, max: 1, about: 'The chance that a result or a box suits a searcher' }),
    desktopPatience: param.real(0.8, { min: 0, max: 1, about: 'The chance of reading on, at a desk' }),
    mobilePatience: param.real(0.5, { min: 0, max: 1, about: 'The same on a phone, which half of the searchers use' }),
    sceptics: param.real(0.1, { min: 0, max: 1, about: 'The share who skip the top slot, taking it for an advert' }),
    bandwidth: param.real(0.1, {
      min: 0.01,
      max: 1,
      about: 'The largest lead in ranking score that counts as a near tie',
    }),
  },
  until: 20,
  guide,
  setup(world, { searchers: size, arrangement, treated, boxesBelow, boxes, appeal, sceptics, bandwidth, ...patience }) {
    const searchers = world.population('searchers', size, (random) => ({
      clicked: false,
      mobile: random.bernoulli(0.5),
      sceptic: random.bernoulli(sceptics),
    }));

    const rearranged = (): readonly Item[] => {
      const page: Item[] = arrangement.value === 'boxes' ? [...RESULTS] : ['second', 'best', ...RESULTS.slice(2)];
      return page.toSpliced(
        boxesBelow.value ? 2 : 0,
        0,
        ...Array<Item>(arrangement.value === 'swap' ? 0 : boxes).fill('box'),
      );
    };

    const pages = world.channel<readonly Item[]>('pages');
    world.every(1).pipe(map(rearranged)).subscribe(pages);
    const test = experiment(world, { share: treated, outcome: 'clicks' });
    /** The first site's showings and clicks in near ties on ordinary pages: where it just lost, and where it just won. */
    const nearTies = [0, 1].map(() => ({ shown: 0, clicks: 0 }));

    searchers.on(pages, (searcher, page, random) => {
      const isTreated = test.assign(random);
      const lead = random.uniform(-1, 1);
      // Whether the two sites suit is drawn first, so that it is the same wherever they are shown.
      const suits = {
        best: random.bernoulli(Math.min(1, appeal + MERIT * Math.abs(lead))),
        second: random.bernoulli(appeal),
      };
      const choice = scanList(
        (isTreated ? page : RESULTS).slice(Number(searcher.sceptic)),
        (item) => (item === 'best' || item === 'second' ? suits[item] : random.bernoulli(appeal)),
        searcher.mobile ? patience.mobilePatience : patience.desktopPatience,
        random,
      );
      searcher.clicked = choice === 'best';
      test.observe(isTreated, Number(searcher.clicked));
      if (isTreated || Math.abs(lead) > bandwidth) return;
      const side = nearTies[Number(lead >= 0)];
      side.shown++;
      side.clicks += Number(choice === (lead >= 0 ? 'best' : 'second'));
    });

    const [lost, won] = nearTies;
    world.record(
      'boundaryGap',
      pages.pipe(
        filter(() => lost.shown > 0 && won.shown > 0),
        map(() => won.clicks / won.shown - lost.clicks / lost.shown),
      ),
    );
  },
});
