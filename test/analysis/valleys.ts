// Valleys whose optima are known. Each has the models that its interval must hold, and a limit on that interval's width.
import { zeros } from 'performative';
import { costing, labelling } from './hard-worlds.ts';

const box = (size, low, high) => zeros(size).map(() => [low, high]);

/** The 0-1 loss of a threshold on one uniform score, whose label is 1 with the chance `chance(score)`. */
function errorOf(chance, cut, random) {
  const score = random.uniform();
  return Number(score >= cut !== random.uniform() < chance(score));
}

const band = (from, to, chance) => (score) => (score < from ? 0 : score < to ? chance : 1);

const threshold = (chance, bounds = [[0, 1]], problem = {}) =>
  costing(([cut], _trait, random) => errorOf(chance, cut, random), bounds, 300, problem);

/** The second parameter is best at half the first. */
const tilted = (chance) =>
  costing(([x, y], trait, random) => errorOf(chance, x, random) + 3 * (y - x / 2 - trait / 10) ** 2, box(2, 0, 1), 300);

const creased = costing(
  ([x, y, z], trait, random) => {
    const across = (x + y) / 2 - 0.5;
    const noise = 0.3 * (trait * x + random.normal() * y + random.normal() * z);
    return Math.max(3 * across, -0.03 * across) + (x - y) ** 2 + (z - 0.3) ** 2 + noise;
  },
  box(3, -2, 2),
  50,
);

export const valleys = {
  'lopsided and tilted': { world: tilted(band(0.3, 0.7, 0.48)), optima: [[0.7, 0.35]], widest: 0.7 },
  'lopsided along a crease': { world: creased, optima: [[0.5, 0.5, 0.3]], widest: 3 },
  'lopsided, and halved for release': {
    world: threshold(band(0.3, 0.7, 0.48), [[0, 2]], { release: ([cut]) => [cut / 2] }),
    optima: [[0.7]],
    widest: 0.9,
  },
  'lopsided, and squared for release': {
    world: threshold(band(0.3, 0.7, 0.52), [[0, 1]], { release: ([cut]) => [cut ** 2] }),
    optima: [[0.3]],
    widest: 0.6,
  },
  'round, under a 0-1 loss': { world: labelling((score) => score, 300), optima: [[0.5]], widest: 0.5 },
  'skewed, under a 0-1 loss': { world: threshold((score) => score ** 3), optima: [[Math.cbrt(0.5)]], widest: 0.4 },
  'level on average, and short': { world: labelling(band(0.45, 0.6, 0.5), 300), optima: [[0.45], [0.6]], widest: 0.3 },
  'level on average, and tilted': {
    world: tilted(band(0.3, 0.7, 0.5)),
    optima: [
      [0.3, 0.15],
      [0.7, 0.35],
    ],
    widest: 0.6,
  },
};

/** The first two parameters have this `cost`, and the others are best at 0.3. */
export const among = (size, cost) =>
  costing(
    ([x, y, ...rest], trait) => rest.reduce((total, own) => total + (own - 0.3) ** 2, cost(x, y - 0.05 * trait)),
    box(size, -2, 2),
  );

/** Whether each of the optima lies within the interval of the optimum found, or of a tie. */
export const holdsAll = ({ optimal, ties }, optima) =>
  optima.every((model) =>
    [optimal, ...ties].some((point) =>
      model.every((value, axis) => point?.low[axis] <= value && value <= point.high[axis]),
    ),
  );
