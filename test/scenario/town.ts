import { logistic, param, scenario } from 'performative';
import { debounceTime, map, tap } from 'rxjs';

/** A small scenario with one behaviour of each kind. */
export const town = scenario({
  name: 'town',
  params: { voters: param.count(50), pull: param.lever(param.real(2, { min: -8, max: 8 })) },
  until: 6,
  setup(world, { voters: size, pull }) {
    const polls = world.channel('polls');
    const voters = world.population('voters', size, (random) => ({ lean: random.normal(), forA: false, seen: [] }));
    voters.on(
      polls,
      (voter, poll, random) => {
        voter.forA = random.bernoulli(logistic(voter.lean + pull.value * (poll - 0.5)));
      },
      { after: (_voter, random) => random.exponential(2) },
    );
    voters.wake(1.5, (voter, random) => {
      voter.lean += random.normal(0, 0.1);
    });
    voters.each((voter) =>
      polls.pipe(
        debounceTime(0.2),
        tap((poll) => voter.seen.push(poll)),
      ),
    );
    world
      .every(1)
      .pipe(map(() => voters.mean((voter) => Number(voter.forA))))
      .subscribe(polls);
    world.record('poll', polls);
    world.record('pull', pull.changes);
  },
});
