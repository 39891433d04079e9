import { settingText } from '../../scenario/command.ts';
import { guideOf } from '../../scenario/guide/guide.ts';
import { paramTerm, withUnit } from '../../scenario/guide/names.ts';
import type { Param } from '../../scenario/param.ts';
import { resolveParams } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type Prefix, prefixed, settingsIn, type View } from '../view.ts';
import { entryOf } from './catalogue.ts';
import { learners, paramsOf } from './inputs.ts';
import { addressPart, openingOf } from './opening.ts';
import { storyOf } from './story.ts';

/** A parameter's declaration, as plain data. */
export interface Control extends Pick<Param, 'kind' | 'about' | 'min' | 'max' | 'options' | 'lever'> {
  readonly name: string;
  readonly label: string;
  /** The default, as `--set` would take it. */
  readonly initial: string;
}

/** A faulty value counts as the default, so that its control is still there to correct it. */
function soundParams(scenario: Scenario, settings: Record<string, string>) {
  const isSound = ([name, text]: [string, string]) => {
    try {
      return Boolean(resolveParams(scenario.params, paramsOf(scenario, { [name]: text })));
    } catch {
      return false;
    }
  };
  return paramsOf(scenario, Object.fromEntries(Object.entries(settings).filter(isSound)));
}

function controlsOf(scenario: Scenario, settings: Record<string, string>): Control[] {
  const params = soundParams(scenario, settings);
  const guide = guideOf(scenario, params);
  return [...resolveParams(scenario.params, params)].map(([name, { param }]) => {
    const { kind, min, max, lever } = param;
    const term = paramTerm(guide, name);
    const initial = settingText(param.default);
    const options =
      kind === 'learner' ? [...new Set([...(param.options ?? []), initial, ...learners.keys()])] : param.options;
    return { name, label: withUnit(term), kind, about: term.about ?? param.about, min, max, options, lever, initial };
  });
}

/** The view that command-line options such as `--set pull=3 --until 80` stand for, unless the page lacks one of them. */
function viewOfOptions(scenario: string, options: string): View | undefined {
  const words = (options.match(/(?:'[^']*'|\S)+/g) ?? []).map((word) => word.replaceAll("'", ''));
  const interventions: string[] = [];
  let view: View = { scenario };
  for (let at = 0; at < words.length; at += 2) {
    const [option, text = ''] = [words[at], words[at + 1]];
    const [name, ...value] = text.split('=');
    if (option === '--set') view = { ...view, ...prefixed({ [name]: value.join('=') }, 'set.') };
    else if (option === '--seed' || option === '--until') view = { ...view, [option.slice(2)]: text };
    else if (option === '--intervene') interventions.push(text);
    else return undefined;
  }
  return interventions.length > 0 ? { ...view, interventions: `[${interventions}]` } : view;
}

/** What the page needs to know of a scenario without running it. */
export function describe(view: View) {
  const { id, scenario, claims } = entryOf(view.scenario);
  const controls = (...prefixes: Prefix[]) =>
    controlsOf(scenario, Object.assign({}, ...prefixes.map((prefix) => settingsIn(view, prefix))));
  const guide = guideOf(scenario, soundParams(scenario, settingsIn(view, 'set.')));
  return {
    id,
    about: scenario.about,
    until: guide.view?.until ?? scenario.until,
    opening: openingOf(guideOf(scenario).view),
    guide,
    story: storyOf(scenario, guide),
    controls: controls('set.'),
    forkControls: controls('set.', 'change.'),
    claims: claims.map(({ name, expected, measure, predicts }) => ({
      name,
      isControl: expected === 'refuted',
      isOfOneRun: Boolean(measure ?? predicts),
    })),
    suggestions: Object.entries(scenario.suggestions).flatMap(([options, label]) => {
      const suggested = viewOfOptions(id, options);
      const { about, view: opening } = guide.suggestions?.[options] ?? {};
      return suggested ? [{ label, about, options, view: { ...suggested, ...addressPart(opening) } }] : [];
    }),
  };
}

export type Description = ReturnType<typeof describe>;
