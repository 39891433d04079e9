import { param, scenario } from 'performative';
import { map } from 'rxjs';

// With no steps, a run is about as small as one can be.
export default scenario({
  name: 'walkers',
  params: { pull: param.real(0), steps: param.count(0) },
  until: 1,
  setup(world, { pull, steps }) {
    const walkers = world.population('walkers', steps > 0 ? 2000 : 1, () => ({ place: 0 }));
    walkers.on(world.every(1 / (steps + 1)), (walker, _time, random) => {
      walker.place += random.normal(pull);
    });
    world.record('centre', world.at(1).pipe(map(() => walkers.mean((walker) => walker.place))));
  },
});
