import { addScaled, InputError, type Learner, type Model, param, platform, type Random, scenario } from 'performative';
import { guide } from './guide.ts';
import { chanceOf, DISCOUNT, LEFT, neighbour, planningLoss, RIGHT, STATES, type Step } from './planner.ts';

const START: Model = STATES.map(() => 0.5);
const BUSIEST = 3;
/** What a vehicle earns for choosing to go left. */
const LEFT_FARE = 0.3;

/** Moves only a share `pace` of the way to what `learner` proposes. */
const damped =
  (learner: Learner<Step>, pace: number): Learner<Step> =>
  (problem, random) => {
    const learning = learner(problem, random);
    let policy = problem.start;
    return {
      observe: (step, model) => learning.observe(step, model),
      update() {
        const proposed = learning.update();
        if (proposed) policy = addScaled(policy, addScaled(proposed, policy, -1), pace);
        return policy;
      },
      adopt(deployed) {
        policy = deployed;
      },
    };
  };

export default scenario({
  name: 'dispatch',
  about: 'Does a routing policy settle, when other road users push back against the moves that it favours?',
  params: {
    vehicles: param.count(400, { about: 'Each makes one trip a round' }),
    roadUsers: param.count(500, { about: 'The others on the road' }),
    friction: param.lever(param.real(0.5, { min: 0, max: 2, about: 'What a contested move costs' })),
    refresh: param.real(1, { min: 0, max: 1, about: 'The chance that a road user notices a new policy' }),
    temperature: param.real(0.5, {
      min: 0.01,
      max: 10,
      about: 'How much the platform values keeping its moves varied',
    }),
    pace: param.real(1, { min: 0, max: 1, about: 'The share of the way to each refit that it moves' }),
    learner: param.learner('retrain'),
  },
  until: 30,
  guide,
  setup(world, { vehicles: fleet, roadUsers: crowd, friction, refresh, temperature, pace, learner }) {
    if (pace < 1 && !learner.isDefault) {
      throw new InputError('pace damps plain retraining. Leave out either pace or the learner.');
    }
    const policies = world.channel<Model>('policies');
    const steps = world.channel<Step>('steps');

    // Tolerances are uniform, and stratified so that a small crowd stands for a large one.
    const roadUsers = world.population('road users', crowd, (random, id) => ({
      tolerance: (id + random.uniform()) / crowd,
      expects: [...START],
    }));
    roadUsers.on(policies, (user, policy, random) => {
      if (random.bernoulli(refresh)) user.expects = [...policy];
    });
    const encounters = roadUsers.inbox(
      'encounters',
      ({ tolerance, expects }, { state, move }: Pick<Step, 'state' | 'move'>) =>
        chanceOf(move, expects[state]) > tolerance,
    );
    const others = [...roadUsers];

    function drive(state: number, right: number, random: Random): Step {
      const move = random.bernoulli(right) ? RIGHT : LEFT;
      const other = random.pick(others);
      const isContested = encounters.ask(other, { state, move });
      // Drawn either way, so that runs under different policies have common random numbers.
      const wouldYield = random.bernoulli(friction.value / 2);
      const fare = Number(state === BUSIEST) + (move === LEFT ? LEFT_FARE : 0);
      const reward = fare - (isContested ? friction.value : 0);
      return { state, move, right, reward, next: neighbour(state, isContested && wouldYield ? LEFT : move) };
    }

    const vehicles = world.population('vehicles', fleet, () => ({ state: 0, lastTrip: 0, earnings: 0 }));
    vehicles.on(policies, (vehicle, policy, random) => {
      vehicle.state = random.pick(STATES);
      vehicle.lastTrip = 0;
      do {
        const step = drive(vehicle.state, policy[vehicle.state], random);
        vehicle.state = step.next;
        vehicle.lastTrip += step.reward;
        steps.next(step);
      } while (random.bernoulli(DISCOUNT));
      vehicle.earnings += vehicle.lastTrip;
    });

    const dispatcher = platform(world, {
      models: policies,
      data: steps,
      learner: pace < 1 ? damped(learner, pace) : learner,
      start: START,
      names: STATES.map((state) => `P(right|${state})`),
      bounds: STATES.map(() => [0, 1]),
      loss: planningLoss(temperature),
      coding: { toVector: ({ reward }) => [reward], fromVector: ([reward], step) => ({ ...step, reward }) },
    });
    world.recordAll(dispatcher.roundEnds, { return: () => vehicles.mean((vehicle) => vehicle.lastTrip) });
  },
});
