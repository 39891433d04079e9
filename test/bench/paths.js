// Every path through the kernel against the same work in Mesa or SimPy, for a large crowd and a small one. Each side
// gets a new process, and is timed with its set-up. `npm run bench -- paths ask tell` runs only those workloads.
import { assertSameAnswer, figuresOf, median, printHeader, printRow, report } from './measure.js';
import { installPeers, python } from './peers/install.js';

/** Agents and rounds. Either way, a million turns. */
const SIZES = [
  [50_000, 20],
  [500, 2_000],
];

/** What each agent does in a round, and how many times the peer's speed we aim for. */
const PATHS = {
  broadcast: ['Reacts to a broadcast', 3],
  shuffled: ['Reacts in shuffled order', 4],
  share: ['Reacts with probability one half', 3],
  sample: ['Acts if drawn into a `sample`', 3],
  delayed: ['Reacts after a random delay', 3],
  clocks: ['Wakes on its own clock', 3],
  paced: ['Wakes at a pace that changes', 3],
  each: ['Runs its own pipeline (`each`)', 0],
  tell: ['Tells one other agent', 3],
  'tell-later': ['Tells one other agent, with a delay', 5],
  reply: ['Tells one other agent, and gets a reply', 3],
  'rxjs-delay': ["Sends through rxjs's own `delay`", 0],
  ask: ['Asks one other agent', 3],
  neighbours: ['Reads six neighbours', 4],
  turnover: ['Leaves, and a newcomer joins', 5],
  store: ['Updates a store', 3],
  record: ['Reacts, and has its state recorded', 3],
};

function compare(name, [agents, until]) {
  const ours = () => figuresOf(process.execPath, 'path-workloads.js', name, agents, until);
  // The peer's one long run lies between our short ones, so that a slow spell of the machine touches both.
  const [first, second] = [ours(), ours()];
  const theirs = figuresOf(python, 'peers/paths.py', name, agents, until);
  const seconds = median([first, second, ours(), ours(), ours()].map((one) => one.seconds));
  assertSameAnswer(name, theirs.peer, first, theirs);
  return { peer: theirs.peer, cost: (1e9 * seconds) / (agents * until), speed: theirs.seconds / seconds };
}

export const cases = Object.keys(PATHS);

export default function benchmark(names) {
  installPeers();
  const sizes = SIZES.flatMap(([agents]) => [`Ours, ${agents.toLocaleString('en')} agents`, 'Times as fast']);
  printHeader(['Each agent, each round', 'Against', ...sizes, 'Target']);
  const missed = SIZES.map(() => []);
  for (const name of names) {
    const [about, target] = PATHS[name];
    const results = SIZES.map((size) => compare(name, size));
    const figures = results.flatMap(({ cost, speed }) => [`${cost.toFixed(0)} ns`, speed.toFixed(1)]);
    printRow([about, results[0].peer, ...figures, target || 'none']);
    for (const [size, { speed }] of results.entries()) if (speed < target) missed[size].push(name);
  }
  for (const [size, [agents]] of SIZES.entries()) {
    report(`${agents} agents: ${missed[size].join(', ') || 'none'} below the target`, missed[size].length === 0);
  }
}
