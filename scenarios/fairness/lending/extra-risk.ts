import { type Channel, clamp, type Learner, type Model, meanLoss, type Vector, type World } from 'performative';

/**
 * The bank's estimate of how much more often the first group defaults than its scores say, recorded as `model`.
 * It is no platform of its own, so that analyses, collectives and `deploy` concern the lending policy alone.
 */
export function extraRisk(world: World, learner: Learner<number>, suspicion: number) {
  const learning = learner({ start: [suspicion], bounds: [[-1, 1]], loss: meanLoss() }, world.random('platform'));
  const bounded = ([risk]: Model) => [clamp(risk, -1, 1)];
  let model = bounded(learning.first ?? [suspicion]);

  const series = new Map<string, Channel<number | Vector>>();
  const record = () => {
    const figures = { model, estimate: learning.best?.(), ...learning.findings?.() };
    for (const [name, figure] of Object.entries(figures)) {
      if (figure === undefined) continue;
      const channel = series.get(name) ?? world.channel<number | Vector>(name);
      if (!series.has(name)) world.record(name, channel);
      series.set(name, channel);
      channel.next(figure);
    }
  };
  world.at(0).subscribe(record);
  world.every(1).subscribe(() => {
    model = bounded(learning.update() ?? model);
    record();
  });

  return {
    current: () => model[0],
    /** `surprise` is a borrower's chance of repaying, less 1 if they did. */
    observe: (surprise: number) => learning.observe(surprise, model),
  };
}
