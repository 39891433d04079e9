import { checkOptions, InputError } from '../kernel/errors.ts';
import type { Random } from '../kernel/random/random.ts';
import { Network } from './network.ts';

const MAX_LINKS = 20_000_000;

interface Shape {
  readonly size: number;
  /** The mean number of neighbours. */
  readonly degree: number;
}

/** Every pair is linked with the same probability (Erdős and Rényi). */
export function randomNetwork(random: Random, options: Shape): Network {
  const { size, degree } = checkOptions('randomNetwork', options, ['size', 'degree']);
  checkShape(size, degree);
  const sources: number[] = [];
  const targets: number[] = [];
  const logMiss = Math.log1p(-degree / (size - 1));
  // Jumping over the geometric gaps between linked pairs (Batagelj and Brandes) takes time linear in the links.
  let target = -1;
  for (let source = 1; degree > 0 && source < size; ) {
    target += 1 + Math.floor(Math.log1p(-random.uniform()) / logMiss);
    while (target >= source && source < size) target -= source++;
    if (source < size) {
      sources.push(source);
      targets.push(target);
    }
  }
  return new Network(size, { sources, targets });
}

/** A ring of near neighbours in which each link moves to a stranger with probability `rewire` (Watts and Strogatz). */
export function smallWorldNetwork(random: Random, options: Shape & { rewire?: number }): Network {
  const { size, degree, rewire = 0.1 } = checkOptions('smallWorldNetwork', options, ['size', 'degree', 'rewire']);
  checkEvenShape(size, degree);
  if (!(rewire >= 0 && rewire <= 1)) throw new InputError(`A network's rewire must be from 0 to 1, not ${rewire}.`);
  const reach = degree / 2;
  const sources = Array.from({ length: size * reach }, (_, link) => Math.floor(link / reach));
  const targets = sources.map((source, link) => (source + 1 + (link % reach)) % size);
  const degrees = new Uint32Array(size).fill(degree);
  const leadsTo = (source: number, target: number) => {
    for (let link = source * reach; link < (source + 1) * reach; link++) if (targets[link] === target) return true;
    return false;
  };

  sources.forEach((source, link) => {
    if (!random.bernoulli(rewire) || degrees[source] === size - 1) return;
    let stranger = source;
    while (stranger === source || leadsTo(source, stranger) || leadsTo(stranger, source)) stranger = random.index(size);
    degrees[targets[link]]--;
    degrees[stranger]++;
    targets[link] = stranger;
  });
  return new Network(size, { sources, targets });
}

/** Each newcomer links to `degree / 2` nodes, chosen in proportion to the links they have (Barabási and Albert). */
export function preferentialNetwork(random: Random, options: Shape): Network {
  const { size, degree } = checkOptions('preferentialNetwork', options, ['size', 'degree']);
  checkEvenShape(size, degree);
  const sources: number[] = [];
  const targets: number[] = [];
  for (let newcomer = 1; newcomer < size; newcomer++) {
    // The first `degree + 1` nodes form a clique, which makes the mean degree exact.
    const chosen = new Set(newcomer <= degree ? Array(newcomer).keys() : []);
    // A random end of a random link is a node drawn in proportion to its degree.
    while (newcomer > degree && chosen.size < degree / 2)
      chosen.add(random.pick(random.bernoulli(0.5) ? sources : targets));
    for (const target of chosen) {
      sources.push(newcomer);
      targets.push(target);
    }
  }
  return new Network(size, { sources, targets });
}

function checkShape(size: number, degree: number): void {
  if (!Number.isInteger(size) || size < 1 || size > MAX_LINKS) {
    throw new InputError(`A network's size must be a whole number from 1 to ${MAX_LINKS}, not ${size}.`);
  }
  if (!(degree >= 0 && degree <= size - 1)) {
    throw new InputError(`The degree of a network of ${size} nodes must be from 0 to ${size - 1}, not ${degree}.`);
  }
  if ((size * degree) / 2 > MAX_LINKS) {
    throw new InputError(`${size} nodes of degree ${degree} need over ${MAX_LINKS} links, the limit. Lower either.`);
  }
}

function checkEvenShape(size: number, degree: number): void {
  checkShape(size, degree);
  if (degree % 2 !== 0) throw new InputError(`This kind of network needs an even degree, not ${degree}.`);
}
