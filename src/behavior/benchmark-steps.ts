import { InputError, unknownName } from '../kernel/errors.ts';

const RULES = {
  build: { takes: 'data', gives: 'a model', several: false },
  ensemble: { takes: 'a model', gives: 'a model', several: true },
  collect: { takes: 'a model', gives: 'data', several: false },
  pool: { takes: 'data', gives: 'data', several: true },
} as const;

type Kind = keyof typeof RULES;

export interface BenchmarkStep {
  /** As the design names it. A step without a name goes by its text, as in `collect(a)`. */
  readonly name: string;
  readonly kind: Kind;
  /** Names of earlier steps, or `base`. */
  readonly inputs: readonly string[];
}

const MOST_STEPS = 1_000;
const INNERMOST_CALL = /([^\s(),=]*)\s*\(([^()]*)\)/;
const DEFINITION = /^([\p{L}\p{N}_-]+)\s*=\s*(.*)$/u;

const isKind = (word: string): word is Kind => Object.hasOwn(RULES, word);
const refuse = (fault: string) => new InputError(`In the benchmark's design: ${fault}`);

/** The steps of one statement, innermost first. Each call that has been read is replaced by `#` and its position. */
function readStatement(statement: string): BenchmarkStep[] {
  const [, name, expression = statement] = DEFINITION.exec(statement) ?? [];
  const steps: BenchmarkStep[] = [];
  let rest = expression;
  for (let call = INNERMOST_CALL.exec(rest); call; call = INNERMOST_CALL.exec(rest)) {
    const [text, kind, list] = call;
    if (!isKind(kind)) throw refuse(unknownName('kind of step', kind, Object.keys(RULES)));
    const inputs = (list.match(/[^\s,]+/g) ?? []).map((word) =>
      word.startsWith('#') ? (steps[Number(word.slice(1))]?.name ?? word) : word,
    );
    rest = rest.replace(text, ` #${steps.length} `);
    steps.push({ name: `${kind}(${inputs.join(', ')})`, kind, inputs });
    if (steps.length > MOST_STEPS) throw refuse(`there are more than ${MOST_STEPS} steps.`);
  }
  if (rest.trim() !== `#${steps.length - 1}`) {
    throw refuse(`cannot read "${statement}". Write steps as in "a = build(base); b = build(pool(base, collect(a)))".`);
  }
  return name ? steps.with(-1, { ...steps[steps.length - 1], name }) : steps;
}

function checkInputs({ name, kind, inputs }: BenchmarkStep, steps: Map<string, BenchmarkStep>): void {
  const { takes, several } = RULES[kind];
  if (inputs.length === 0) throw refuse(`${name} has no input. Give it ${takes}.`);
  if (inputs.length > 1 && !several) {
    throw refuse(`${name} takes one input. Combine them with ${takes === 'data' ? 'pool' : 'ensemble'}(…).`);
  }
  for (const input of inputs) {
    const step = steps.get(input);
    if (!step && input !== 'base') {
      const names = [...steps.keys()].filter((known) => !known.includes('('));
      throw refuse(unknownName('step', input, ['base', ...names]));
    }
    const given = step ? RULES[step.kind].gives : 'data';
    if (given === takes) continue;
    throw refuse(`${name} needs ${takes}, but ${input} is ${given}. Use ${takes === 'data' ? 'collect' : 'build'}(…).`);
  }
}

/** As written, except that every step follows its inputs. */
function inWorkingOrder(steps: Map<string, BenchmarkStep>): BenchmarkStep[] {
  const ordered = new Set<BenchmarkStep>();
  const visit = (name: string, path: string[]) => {
    const step = steps.get(name);
    if (!step || ordered.has(step)) return;
    if (path.includes(name)) {
      const cycle = [...path.slice(path.indexOf(name)), name].join(' needs ');
      throw refuse(`there is a cycle: ${cycle}. Give each round's model a name of its own.`);
    }
    for (const input of step.inputs) visit(input, [...path, name]);
    ordered.add(step);
  };
  for (const name of steps.keys()) visit(name, []);
  return [...ordered];
}

/**
 * Reads the design of a dynamic benchmark: statements such as `b = build(pool(base, collect(a)))`, in any order, on
 * separate lines or between semicolons. Returns its steps in an order in which they can be done.
 */
export function benchmarkSteps(design: string): BenchmarkStep[] {
  const steps = new Map<string, BenchmarkStep>();
  for (const statement of design.split(/[;\n]/).filter((text) => text.trim() !== '')) {
    for (const step of readStatement(statement.trim())) {
      if (step.name === 'base' || (steps.has(step.name) && !step.name.includes('('))) {
        throw refuse(`the name ${step.name} is already taken. Give each step its own.`);
      }
      steps.set(step.name, step);
    }
    if (steps.size > MOST_STEPS) throw refuse(`there are more than ${MOST_STEPS} steps.`);
  }
  for (const step of steps.values()) checkInputs(step, steps);
  const ordered = inWorkingOrder(steps);
  if (!ordered.some(({ kind }) => kind === 'build')) throw refuse('nothing is built. Begin with "a = build(base)".');
  return ordered;
}
