import {
  bestChoice,
  type Learner,
  type LearnerName,
  learnerNames,
  overriding,
  type Param,
  param,
  sum,
} from 'performative';
import { type Application, custom, ungamed, worth } from './applications.ts';

const [FIRST_STEP, LAST_STEP] = [0.1, 1e-6];

/** A firm matches the lowest threshold or steps either side of it. Steps get finer once matching is best. */
export class Trials {
  private step = FIRST_STEP;

  restart(): void {
    this.step = FIRST_STEP;
  }

  bestThreshold(own: number, rival: number, applications: readonly Application[]): number {
    const earnings = (threshold: number) =>
      sum(applications.map(({ talent, limit }) => (limit >= threshold ? worth(talent) : 0)));
    const options = [0, -this.step, this.step].map((change) => Math.min(own, rival) + change);
    const best = bestChoice(options.map((threshold) => custom(threshold, rival) * earnings(threshold)));
    if (best === 0) this.step = Math.max(LAST_STEP, this.step / 2);
    return options[best];
  }

  /** The same search as a learner, which moves only on its turn. */
  learner(market: { rival(): number; isOurTurn(): boolean }): Learner<Application> {
    return ({ start: [first] }) => {
      let threshold = first;
      let applications: Application[] = [];
      return {
        observe: (application) => void applications.push({ ...application }),
        update: () => {
          if (market.isOurTurn()) threshold = this.bestThreshold(threshold, market.rival(), applications);
          applications = [];
          return [threshold];
        },
        adopt: (deployed) => {
          [threshold] = deployed;
          this.restart();
        },
      };
    };
  }
}

/** The same learner, blind to gaming. */
export const naively =
  (learner: Learner<Application>): Learner<Application> =>
  (problem, random) => {
    const learning = learner(problem, random);
    return overriding(learning, { observe: (application, model) => learning.observe(ungamed(application), model) });
  };

const anyLearner = param.learner('retrain', { about: 'How the first firm sets its threshold' });

/** The usual choice of learners, and `trials`, which reaches `setup` as undefined because the rival shares it. */
export const learnerOrTrials: Param<'trials' | LearnerName | Learner, Learner<Application> | undefined> = {
  ...anyLearner,
  default: 'trials',
  options: ['trials', ...learnerNames],
  parse: (input, name) => (input === 'trials' ? input : anyLearner.parse(input, name)),
  settings: (choice) => (choice === 'trials' ? {} : { ...anyLearner.settings?.(choice) }),
  toArgument: (choice, ...rest) => (choice === 'trials' ? undefined : anyLearner.toArgument?.(choice, ...rest)),
};
