import { experiment, InputError, type Model, param, platform, scenario, type Vector } from 'performative';
import { auction, balancedBid, pricesFor } from './auction.ts';
import { clickLoss, clicksOnly, type Impression } from './click-rates.ts';
import { guide } from './guide.ts';

function forEachAd(name: string, given: Vector, values: Vector): number[] {
  if (given.length <= values.length) return values.map((_, ad) => given[ad] ?? 1);
  throw new InputError(`${name} lists ${given.length} ads, but values lists ${values.length}. Give each ad a value.`);
}

export default scenario({
  name: 'ad-auction',
  about: 'Does a small A/B test tell what one more ad slot will earn?',
  params: {
    visitors: param.count(10_000, { about: 'People who each load a page about once a round' }),
    values: param.reals([10, 8, 6, 2], { min: 0, max: 1_000, about: 'What a click is worth to each advertiser' }),
    clicks: param.reals([1, 0.5, 0.4], { min: 0, max: 1, about: 'The click rate of each slot, from the top' }),
    treated: param.lever(param.real(0.1, { min: 0, max: 1, about: 'The share of pages that show the last slot' })),
    separateBids: param.lever(param.flag(false, { about: 'Each arm of the test is a market with bids of its own' })),
    rebids: param.real(5, { min: 0, max: 100, about: 'How often an advertiser rebids in a round' }),
    ranking: param.choice('bid', ['bid', 'learnt'], { about: 'Rank by bid, or by bid times learnt appeal' }),
    appeals: param.reals([], { min: 0, max: 1, about: "Each ad's factor on a slot's click rate; 1 if not listed" }),
    guesses: param.reals([], { min: 0.01, max: 1, about: "The platform's first guess of each; 1 if not listed" }),
    explore: param.lever(param.real(0, { min: 0, max: 1, about: 'The share of pages with random ads, shown free' })),
    learner: param.learner('retrain', { about: 'How appeals are learnt. Any other choice needs ranking=learnt' }),
  },
  until: 20,
  guide,
  setup(world, params) {
    const { values, clicks, treated, separateBids, rebids, ranking, explore, learner } = params;
    if (values.length === 0) throw new InputError('values needs at least one advertiser, as in 10,8,6,2.');
    if (clicks.length === 0 || clicks.some((rate, slot) => rate > clicks[slot - 1])) {
      throw new InputError(`clicks must list the slots, best first, as in 1,0.5,0.4, but is "${clicks}".`);
    }
    if (ranking === 'bid' && !learner.isDefault) {
      throw new InputError('A ranking by bid uses nothing that a learner finds. Add --set ranking=learnt.');
    }
    const appeals = forEachAd('appeals', params.appeals, values);
    const guesses = forEachAd('guesses', params.guesses, values);

    const advertisers = world.population('advertisers', values.length, (_random, ad) => ({
      bid: values[ad],
      treatedBid: values[ad],
      value: values[ad],
    }));
    const visitors = world.population('visitors', params.visitors, () => ({ adsClicked: 0, adsSeen: 0 }));
    const test = experiment(world, { share: treated, outcome: 'revenue' });
    const impressions = world.channel<Impression>('impressions');

    const allAlike = values.map(() => 1);
    let qualities: Model = allAlike;
    const bidsIn = (arm: 'bid' | 'treatedBid') => Array.from(advertisers, (advertiser) => advertiser[arm]);
    const layOut = () => ({
      control: auction(bidsIn('bid'), qualities),
      treated: auction(bidsIn('treatedBid'), qualities),
    });
    let layouts = layOut();

    advertisers.wake(
      (_advertiser, random) => (rebids > 0 ? random.exponential(rebids) : Infinity),
      (advertiser) => {
        const bidFor = (arm: 'bid' | 'treatedBid', shareWithLastSlot: number) => {
          const expected = clicks.with(-1, shareWithLastSlot * clicks[clicks.length - 1]);
          return balancedBid(
            advertiser.value,
            expected,
            pricesFor(advertisers.idOf(advertiser), bidsIn(arm), qualities),
          );
        };
        advertiser.bid = bidFor('bid', separateBids.value ? 0 : treated.value);
        advertiser.treatedBid = separateBids.value ? bidFor('treatedBid', 1) : advertiser.bid;
        layouts = layOut();
      },
    );

    visitors.wake(
      (_visitor, random) => random.exponential(1),
      (visitor, random) => {
        const isTreated = test.assign(random);
        const sold = isTreated ? layouts.treated : layouts.control;
        const page = random.bernoulli(explore.value) ? random.shuffle(sold).map(({ ad }) => ({ ad, price: 0 })) : sold;
        const slots = Math.min(page.length, clicks.length - Number(!isTreated));
        let revenue = 0;
        for (let slot = 0; slot < slots; slot++) {
          const { ad, price } = page[slot];
          const clicked = random.bernoulli(clicks[slot] * appeals[ad]);
          visitor.adsSeen++;
          visitor.adsClicked += Number(clicked);
          if (clicked) revenue += price;
          impressions.next({ ad, exposure: clicks[slot], clicked });
        }
        test.observe(isTreated, revenue);
      },
    );

    const models = world.channel<Model>('appeals');
    models.subscribe((model) => {
      qualities = model;
      layouts = layOut();
    });
    platform(world, {
      models,
      data: impressions,
      learner,
      start: guesses,
      names: values.map((_, ad) => `appeal of ad ${ad + 1}`),
      bounds: values.map(() => [0.01, 2]),
      loss: clickLoss,
      coding: clicksOnly,
      // To rank by bid is to deploy the same appeal for every ad, whatever has been learnt.
      release: ranking === 'bid' ? () => allAlike : undefined,
    });
  },
});
