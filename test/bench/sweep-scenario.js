import { param, scenario } from 'performative';
import { map } from 'rxjs';

// A run is about as small as one can be.
export default scenario({
  name: 'walkers',
  params: { pull: param.real(0) },
  until: 1,
  setup(world, { pull }) {
    const walkers = world.population('walkers', 1, () => ({ place: 0 }));
    walkers.on(world.every(1), (walker, _time, random) => {
      walker.place += random.normal(pull);
    });
    world.record('centre', world.at(1).pipe(map(() => walkers.mean((walker) => walker.place))));
  },
});
