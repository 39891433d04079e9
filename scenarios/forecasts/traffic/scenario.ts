import { dataLoss, type Loss, type Model, param, platform, scenario } from 'performative';
import { map, timer } from 'rxjs';
import { guide } from './guide.ts';

interface Trip {
  /** How long route A took today, which an app can see whichever way its user went. */
  minutesOnA: number;
  /** How long the user took. */
  minutes: number;
}

const MINUTES_ON_B = 25;
const minutesOnA = (share: number) => 10 + 20 * share;

const goals: Record<'accuracy' | 'speed', Loss<Trip>> = {
  accuracy: ([forecast], trip) => (forecast - trip.minutesOnA) ** 2 / 2,
  speed: dataLoss((trip: Trip) => trip.minutes),
};

export default scenario({
  name: 'traffic',
  about: 'Can an app forecast a jam that its own users make, and should it try?',
  params: {
    drivers: param.count(2_000, { min: 20, about: 'How many drive each day' }),
    apps: param.count(1, { max: 10, about: 'How many apps share them, equally' }),
    taste: param.real(5, { min: 0, max: 20, about: 'The most minutes that a driver gives up for a favourite route' }),
    attention: param.lever(param.real(1, { min: 0, max: 1, about: 'The chance of checking the app on a given day' })),
    goal: param.choice('accuracy', ['accuracy', 'speed'], {
      about: "An app's loss: its forecast's error, or its users' travel time, which refitting cannot lower",
    }),
    start: param.real(25, { min: 0, max: 50, about: 'The first forecast for route A, in minutes' }),
    learner: param.learner('retrain', {
      about: 'How each app learns',
      settings: { gradient: { step: 0.5 }, 'performative-gradient': { radius: 1, step: 1 } },
    }),
  },
  until: 30,
  guide,
  setup(world, { drivers: size, apps: count, taste, attention, goal, start, learner }) {
    const apps = Array.from({ length: count }, (_, index) => {
      const name = `app${index + 1}`;
      const trips = world.channel<Trip>(`${name} trips`);
      const app = platform(world, {
        name: count > 1 ? name : undefined,
        models: world.channel<Model>(`${name} forecasts`),
        data: trips,
        learner,
        start: [start],
        names: ['forecast'],
        bounds: [[0, 50]],
        loss: goals[goal],
      });
      return { trips, forecast: () => app.deployed[0] };
    });
    const drivers = world.population('drivers', size, (random, id) => ({
      dislikeOfA: random.uniform(-taste, taste),
      takesA: false,
      minutes: 0,
      expected: start,
      app: id % count,
    }));
    const mornings = world.channel('mornings');
    const traffic = world.channel<number>('traffic');

    drivers.on(mornings, (driver, _morning, random) => {
      if (random.bernoulli(attention.value)) driver.expected = apps[driver.app].forecast();
      driver.takesA = driver.expected + driver.dislikeOfA < MINUTES_ON_B;
    });
    drivers.on(traffic, (driver, share) => {
      driver.minutes = driver.takesA ? minutesOnA(share) : MINUTES_ON_B;
      apps[driver.app].trips.next({ minutesOnA: minutesOnA(share), minutes: driver.minutes });
    });

    // Drivers leave between rounds, when every app has published.
    timer(0.5, 1).subscribe(() => mornings.next());
    mornings.pipe(map(() => drivers.mean((driver) => Number(driver.takesA)))).subscribe(traffic);
    world.recordAll(traffic, {
      shareOnA: (share) => share,
      minutes: () => drivers.mean((driver) => driver.minutes),
      minutesOnA,
    });
  },
});
