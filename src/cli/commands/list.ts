import { columns, styled } from '../../charts/text.ts';
import { catalogue } from '../../node/code/catalogue.ts';
import { commandLine } from '../../scenario/command.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output/print.ts';

export default async function list({ json }: SharedOptions): Promise<void> {
  const scenarios = catalogue().map(({ name, about }) => ({ name, about }));
  if (json) return printJson({ scenarios });
  print(
    ...columns(scenarios.map(({ name, about }) => [styled('bold', name), about])),
    '',
    `Run one with \`${commandLine('run', 'NAME')}\`, or see its parameters with \`${commandLine('describe', 'NAME')}\`.`,
  );
}
