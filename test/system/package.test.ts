import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { execute } from '../cli/performative.ts';
import { fixture, folderWith, ROOT, scenarioSource, writeFiles } from '../folder.ts';
import { install, installed, succeed, typeErrors } from './install.ts';

const PROGRAM = `import { run } from 'performative';
import { loadScenario } from 'performative/node';
export const poll: number = run(await loadScenario('poll-watchers.ts')).last('poll');
console.log(poll);
`;

test.each([
  ['npm pack', () => inject('project')],
  ['a git URL', () => install(folderWith(), '--allow-git=root', `git+${pathToFileURL(inject('repository'))}`)],
])("installed from %s, it runs built-in scenarios and users' files, which type-check", (_, project) => {
  const folder = project();
  const summary = (address: string) => JSON.parse(installed(folder, 'run', address, '--json')).summary;
  const files = {
    'poll-watchers.ts': fixture('scenarios/poll-watchers.ts'),
    'anchored-reports.ts': fixture('scenarios/anchored-reports.ts'),
    'program.ts': PROGRAM,
  };
  writeFiles(folder, { ...files, 'program.js': PROGRAM.replace(': number', '') });
  installed(folder, 'new', 'crowded-bar');

  expect(summary('election').share).toBeGreaterThan(0.6);
  expect(summary('anchored-reports.ts').model[0]).toBeCloseTo(2, 0);
  expect(summary('crowded-bar.ts').attendance).toBeCloseTo(1 / 1.7, 1);
  expect(Number(succeed(folder, process.execPath, 'program.js'))).toBe(summary('poll-watchers.ts').poll);
  expect(typeErrors(folder, ...Object.keys(files), 'crowded-bar.ts')).toBe('');

  writeFiles(folder, { 'mistaken.ts': files['poll-watchers.ts'].replace('voter.lean +', 'voter.laen +') });
  expect(typeErrors(folder, 'mistaken.ts')).toContain("'laen' does not exist");
});

test.each(['a.ts', 'a.js'])('a second copy of rxjs beside %s is harmless', (file) => {
  const imports = `import { interval } from 'rxjs'; import { delay } from 'rxjs/operators';`;
  const folder = folderWith({ [file]: scenarioSource(`world.record('x', interval(1).pipe(delay(0.5)));`, imports) });
  cpSync(join(ROOT, 'node_modules/rxjs'), join(folder, 'node_modules/rxjs'), { recursive: true });
  const { series } = JSON.parse(installed(inject('project'), 'run', join(folder, file), '--json'));
  expect(series.x).toEqual({ times: [1.5, 2.5], values: [0, 1] });
});

test('in a clone, npm start shows a chart and suggests a command that works there', () => {
  const shown = succeed(inject('repository'), 'npm', 'start');
  expect(shown).toMatch(/[⠁-⣿]/);
  const [program, ...args] = /Try next\n.*\n +(.*)/.exec(shown)?.[1].split(' ') ?? [];
  expect(execute(program, args, inject('repository'))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('At time'),
  });
});
