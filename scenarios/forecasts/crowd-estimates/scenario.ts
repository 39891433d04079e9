import { mean, param, type Random, scenario, sum } from 'performative';
import { startWith } from 'rxjs';
import { crowdsIn, generatedCrowds } from './guesses.ts';
import { guide } from './guide.ts';

/** The standard deviation. */
function spreadOf(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** Different seats of a crowd, other than one's own. */
function seatsNear(own: number, size: number, count: number, random: Random): number[] {
  const seats = new Set<number>();
  while (seats.size < Math.min(count, size - 1)) seats.add((own + 1 + random.index(size - 1)) % size);
  return [...seats];
}

export default scenario({
  name: 'crowd-estimates',
  about: "Does a crowd grow wiser when its members see each other's guesses, or only surer?",
  params: {
    crowds: param.count(60, { about: 'How many separate crowds there are, unless data are given' }),
    size: param.count(40, { min: 2, about: 'The people in each of those crowds' }),
    neighbours: param.lever(param.count(4, { about: 'How many other people each one is shown the mean of' })),
    weight: param.real(0.4, { min: 0, max: 1, about: 'The mean share of the way that people move to what they see' }),
    variety: param.real(0.5, {
      min: 0,
      max: 1,
      about: 'At 0 all move alike; at 1 each either copies or ignores the others',
    }),
    fading: param.real(0, { min: 0, max: 1, about: 'How much of that share is lost with each revision' }),
    data: param.table({ about: 'First guesses, with the columns trial, truth and first' }),
  },
  until: 2,
  guide,
  setup(world, { crowds: count, size, neighbours, weight, variety, fading, data }) {
    const crowds = data ? crowdsIn(data) : generatedCrowds(world.random('guesses'), count, size);
    const seats = crowds.flatMap((guesses, crowd) => guesses.map((guess, seat) => ({ crowd, seat, guess })));
    const people = world.population('people', seats.length, (random, id) => {
      const { crowd, seat, guess } = seats[id];
      const extreme = Number(random.bernoulli(weight));
      return { crowd, seat, guess, weight: weight + variety * (extreme - weight), gap: 0, move: 0 };
    });

    // Everybody sees the guesses of the round before, and the same neighbours in every round.
    const rounds = world.channel<number[][]>('guesses');
    people.on(rounds, (person, guesses) => {
      const own = guesses[person.crowd];
      const near = seatsNear(person.seat, own.length, neighbours.value, people.randomFor(person, 'neighbours'));
      person.gap = mean(near.map((seat) => own[seat])) - person.guess;
      person.move = person.weight * person.gap;
      person.guess += person.move;
      person.weight *= 1 - fading;
    });

    const byCrowd = () => {
      const guesses = crowds.map((): number[] => []);
      for (const { crowd, guess } of people) guesses[crowd].push(guess);
      return guesses;
    };
    world.every(1).subscribe(() => rounds.next(byCrowd()));

    world.recordAll(world.every(1).pipe(startWith(0)), {
      spread: () => mean(byCrowd().map(spreadOf)),
      error: () => people.mean(({ guess }) => Math.abs(guess)),
      crowdError: () => mean(byCrowd().map((guesses) => Math.abs(mean(guesses)))),
      // The least-squares slope of the move on the gap, which is how experiments measure social influence.
      uptake: (time) =>
        time === 0 ? undefined : people.sum(({ move, gap }) => move * gap) / people.sum(({ gap }) => gap ** 2) || 0,
    });
  },
});
