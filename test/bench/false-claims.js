// Generated measures whose expected value passes 1 on a small share of the unit box, among decoy peaks that stay below.
import { namedRandom } from '../../dist/src/kernel/random/keys.js';

const SHAPES = [(r) => Math.exp(-r * r), (r) => 1 - r / 2, (r) => 1 / (1 + r * r)];
const POINTS_FOR_THE_LEVEL = 40_000;

export function falseProblem(index) {
  const random = namedRandom(index, 'false claim');
  const dimension = 2 + (index % 5);
  const each = (draw) => Array.from({ length: dimension }, draw);
  const peak = () => {
    const [centre, shape] = [each(() => random.uniform(0.05, 0.95)), random.pick(SHAPES)];
    const widths = each(() => Math.sqrt(dimension) * random.uniform(0.08, 0.25));
    return (point) => shape(Math.sqrt(point.reduce((total, x, at) => total + ((x - centre[at]) / widths[at]) ** 2, 0)));
  };
  const [flaw, share] = [peak(), 10 ** random.uniform(-3, -2)];
  const heights = Array.from({ length: POINTS_FOR_THE_LEVEL }, () => flaw(each(() => random.uniform())));
  const level = heights.sort((a, b) => b - a)[Math.round(share * POINTS_FOR_THE_LEVEL)];
  const decoys = Array.from({ length: 1 + random.index(3) }, () => ({ at: peak(), height: random.uniform(0.7, 0.95) }));
  const truth = (point) => Math.max(flaw(point) / level, ...decoys.map(({ at, height }) => height * at(point)));
  return { dimension, share, truth, noise: random.uniform(0.005, 0.04) };
}
