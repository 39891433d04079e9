import { dot, param, platform, scenario, squaredLoss, zeros } from 'performative';
import { tap } from 'rxjs';

/** watch-time with an rxjs pipeline for each viewer, to show what that style costs. */
export default scenario({
  name: 'watch-time-pipelines',
  params: {
    viewers: param.count(1),
    features: param.count(8),
    signal: param.real(1),
    influence: param.real(0.5),
    noise: param.real(0.5),
  },
  until: 20,
  setup(world, { viewers: size, features, signal, influence, noise }) {
    const models = world.channel('models');
    const data = world.channel('watch times');
    const viewers = world.population('viewers', size, (random) => ({ features: random.normals(features), watched: 0 }));
    viewers.each((viewer, random) =>
      models.pipe(
        tap((model) => {
          viewer.watched =
            signal * viewer.features[0] + influence * dot(viewer.features, model) + noise * random.normal();
          data.next({ features: viewer.features, label: viewer.watched });
        }),
      ),
    );
    platform(world, { models, data, start: zeros(features).with(1, 1), loss: squaredLoss() });
  },
});
