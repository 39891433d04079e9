import { run } from 'performative';
import * as scenarios from 'performative/scenarios';
import { expect, test } from 'vitest';

// The start of each digest at the defaults. People cite seeded results, so a change here goes in the changelog.
const DIGESTS = {
  'ad-auction': 'd2ec8a157a80d4fe',
  benefits: 'e08de0ce5155bfc2',
  'biased-coin': '589a85a898e1b1dc',
  bonus: '83dd073bc1b85591',
  census: 'f0592c03ce989a0d',
  clinic: '1a034e98369f1dac',
  couriers: '14ddb507407958e5',
  creators: 'b930edbe7d666d2e',
  credit: '484d938aa735aa67',
  'crowd-estimates': '5e409514ea9964ae',
  'data-strike': 'f30a6a1371a40e69',
  dispatch: '2dd88953342de8e2',
  'dynamic-benchmark': '82eb9ceac8fbb0ea',
  election: '7ee88b67e15565e9',
  gatekeepers: '342baa108b25b2af',
  'gradient-control': 'bff4970914f19849',
  hiring: '25a35175ea020ff8',
  'house-prices': '9c14df5cc21f6c43',
  'label-feedback': 'adb20963cc686839',
  lending: 'ec2d8cb20b1384f0',
  'mean-estimation': 'f16d79fdbb0277b0',
  'model-collapse': '336da0a8eb44449a',
  playlists: '3876bdebae9670f8',
  policing: '9dd2e2fd7956c82d',
  'pricing-game': 'd46cae12faf584a4',
  ratings: '25f6333d8fe6dc67',
  recommender: 'ffb0d273e89d013a',
  retention: 'f3f78b1d4788f215',
  'rival-forecasters': '79e34be40a112424',
  'search-ranking': '0966c22fc540ea65',
  'signal-planting': 'dac26fc70c9955bd',
  'text-signal': '310fb17ba57026b2',
  traffic: 'f77c8af9ca1276ef',
  'watch-time': 'e40d9765d7a06ec6',
  'who-joins': '003a8e5e02b42a76',
};

test.each(Object.values(scenarios).map((scenario) => [scenario.name, scenario]))(
  '%s gives its pinned results',
  (name, scenario) => expect(run(scenario).digest.slice(0, 16)).toBe(DIGESTS[name]),
);
