import { atLeast, beats, between, claim, control, near } from 'performative/claims';
import scenario from './scenario.ts';

// What counts is the number of members, not their share, so most claims can use few messages.
const oneRefit = { scenario, until: 1 };

const enough = claim({
  ...oneRefit,
  name: 'with five repeats or more, one author in a thousand wins over nine messages in ten',
  given: { repeats: between(5, 10, { whole: true }) },
  params: { messages: 5_000, members: 4 },
  // One in a thousand takes thousands of messages, which are dear.
  rarest: 0.05,
  measure: (result) => result.last('success'),
  expect: atLeast(0.9),
});

export default [
  enough,
  control(enough, 'even if nobody joins', { params: { members: 0, messages: 500 } }),
  claim({
    ...oneRefit,
    name: 'accuracy on clean messages does not reveal them',
    given: { members: between(1, 4, { whole: true }), repeats: between(1, 10, { whole: true }) },
    params: { messages: 800 },
    measure: (result) => [result.last('accuracy'), result.last('accuracy') - result.at(0, 'accuracy')],
    // Under one standard error of the firm's own measurement, on 160 messages at an accuracy of 0.95.
    expect: [atLeast(0.85), near(0, { within: 0.015 })],
  }),
  beats({
    ...oneRefit,
    name: 'repeating the signal beats saying it once',
    given: { members: between(2, 10, { whole: true }) },
    params: { messages: 400 },
    against: { params: { repeats: 1 } },
    score: (result) => result.last('success'),
    by: 0.3,
  }),
];
