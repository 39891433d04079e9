import { assertSynchronous, checkOptions, InputError } from '../kernel/errors.ts';
import type { World } from '../kernel/world.ts';
import { locateDefinition } from './defining-file.ts';
import { checkGuide } from './guide/checks.ts';
import { extendGuide, type GuideSource, guideOf } from './guide/guide.ts';
import { setLocator } from './locator.ts';
import type { Arguments, Params, Values } from './param.ts';
import { untilParam } from './resolve.ts';

export interface Scenario<P extends Params = Params> {
  readonly name: string;
  /** The question that it answers, in one line. */
  readonly about: string;
  readonly params: P;
  /** How long a run lasts by default. */
  readonly until: number;
  /** Command-line options worth trying next, each with what it shows. */
  readonly suggestions: Readonly<Record<string, string>>;
  /** What readers are told of it. Read it with `guideOf`. */
  readonly guide: GuideSource;
  /** Builds the world. State must live in here: anything kept outside leaks from one run into the next. */
  setup(world: World, params: Arguments<P>): void;
}

type NoParams = Record<never, never>;

interface Definition<Own extends Params, All extends Params = Own> {
  name: string;
  about?: string;
  params?: Own;
  until: number;
  suggestions?: Record<string, string>;
  guide?: GuideSource<Values<NoInfer<All>>>;
  setup(world: World, params: Arguments<NoInfer<All>>): void;
}

/** Its class tells a checked scenario from an object that only looks like one. */
class DefinedScenario {
  /** Private, so that a scenario can be spread into the definition of another. */
  readonly #setupText: () => string;

  constructor(text: () => string) {
    this.#setupText = text;
  }

  /** The text of its setup, after those of the scenarios that it extends. */
  setupText(): string {
    return this.#setupText();
  }
}

export const isScenario = (value: unknown): value is Scenario => value instanceof DefinedScenario;

export const setupText = (scenario: Scenario): string | undefined =>
  scenario instanceof DefinedScenario ? scenario.setupText() : undefined;

export function scenario<P extends Params = NoParams>(definition: Definition<P>): Scenario<P> {
  return define(definition, () => String(definition.setup));
}

/** A scenario that runs `base`'s setup and then its own. It may add parameters, or declare one of `base`'s anew. */
export function extend<Base extends Params, Own extends Params = NoParams>(
  base: Scenario<Base>,
  extension: Partial<Definition<Own, Omit<Base, keyof Own> & Own>> & { name: string },
): Scenario<Omit<Base, keyof Own> & Own> {
  const params = { ...base.params, ...extension.params };
  const own = { params, guide: (extension.guide ?? {}) as GuideSource };
  const definition: Definition<Params> = {
    about: base.about,
    until: base.until,
    ...extension,
    params,
    guide: (values) => extendGuide(guideOf({ params, guide: base.guide }, values), guideOf(own, values)),
    setup(world, params) {
      assertSynchronous(base.setup(world, params as Arguments<Base>));
      return extension.setup?.(world, params as Arguments<Omit<Base, keyof Own> & Own>);
    },
  };
  return define(definition, () => `${setupText(base)}${extension.setup}`) as Scenario<Omit<Base, keyof Own> & Own>;
}

function define<P extends Params>(definition: Definition<P>, text: () => string): Scenario<P> {
  const {
    name,
    about = '',
    params = {} as P,
    until,
    suggestions = {},
    guide = {},
    setup,
  } = checkOptions('a scenario', definition, ['name', 'about', 'params', 'until', 'suggestions', 'guide', 'setup']);
  if (typeof name !== 'string' || name === '') throw new InputError('A scenario needs a `name`.');
  if (typeof setup !== 'function')
    throw new InputError(`Scenario "${name}" needs a \`setup(world, params)\` function.`);
  untilParam.parse(until, `The \`until\` of "${name}"`);
  for (const [paramName, param] of Object.entries(params)) {
    if (typeof param?.parse !== 'function') {
      throw new InputError(
        `Parameter "${paramName}" of "${name}" must be declared with \`param\`, as in param.real(0.5).`,
      );
    }
    param.parse(param.default, `The default of ${paramName}`);
  }
  const own = { name, about, params, until, guide: guide as GuideSource, setup };
  const atDefaults = guideOf(own);
  checkGuide(atDefaults, name, Object.keys(params));
  const guided = Object.entries(atDefaults.suggestions ?? {}).map(([options, { label }]) => [options, label]);
  const defined = Object.assign(new DefinedScenario(text), own, {
    suggestions: { ...Object.fromEntries(guided), ...suggestions },
  });
  const locator = locateDefinition();
  if (locator) setLocator(defined, locator);
  return defined;
}
