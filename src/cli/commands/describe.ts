import { columns, styled } from '../../charts/text.ts';
import { settingText } from '../../scenario/command.ts';
import { guideOf } from '../../scenario/guide/guide.ts';
import { paramTerm } from '../../scenario/guide/names.ts';
import { describeRange, type Param } from '../../scenario/param.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { meaningOf, showMeanings } from '../output/guide.ts';
import { loopOf, showLoop } from '../output/loop.ts';
import { print, printJson } from '../output/print.ts';
import { showSuggestions, showTitle } from '../output/result.ts';

const KINDS: Record<Param['kind'], string> = {
  count: 'a whole number',
  real: 'a number',
  flag: 'true or false',
  choice: 'one of',
  text: 'text',
  reals: 'numbers separated by commas',
  texts: 'names separated by commas',
  table: 'a CSV file',
  learner: 'a .ts or .js file, or one of',
};

export default async function describe(address: string, options: SharedOptions): Promise<void> {
  const { scenario, params: inputs, until: end } = await loadRun(address, options);
  const { name, about, until, suggestions } = scenario;
  const params = [...resolveParams(scenario.params, inputs)].map(([name, { param, value }]) => {
    const { kind, about, min, max, options, lever = false } = param;
    return { name, kind, value: toStored(value), default: toStored(param.default), about, min, max, options, lever };
  });
  const loop = loopOf(scenario, { params: inputs, until: options.until === undefined ? undefined : end });
  if (options.json) return printJson({ name, about, until, params, suggestions, loop });

  const guide = guideOf(scenario, inputs);
  const rows = params.flatMap((param) => {
    const kind = [KINDS[param.kind], param.options?.join(', ')].filter(Boolean).join(': ');
    const accepts = [kind, describeRange(param), param.lever && 'may change mid-run'].filter(Boolean).join('; ');
    const setting = [styled('bold', param.name), settingText(param.value) || '(none)'];
    const limits = styled('dim', accepts);
    const meaning = meaningOf(param.name, { about: param.about, ...paramTerm(guide, param.name) });
    return meaning
      ? [
          [...setting, meaning],
          ['', '', limits],
        ]
      : [[...setting, limits]];
  });
  print(
    showTitle(scenario),
    ...(guide.lookFor ? ['', `By default: ${guide.lookFor}`] : []),
    '',
    `It runs until time ${until}. ${rows.length > 0 ? 'Change a parameter with --set name=value:\n' : 'It has no parameters.'}`,
    ...columns(rows),
    ...showMeanings(guide),
    ...showLoop(loop),
    ...showSuggestions(scenario),
  );
}
