import { lstatSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { InputError } from '../../kernel/errors.ts';
import { isCodeFile } from '../../node/code/user-code.ts';
import { attempt, checkOutput } from '../../node/files.ts';
import { commandLine } from '../../scenario/command.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output/print.ts';

const template = (name: string, isTyped: boolean) => `import { param, scenario } from 'performative';
import { map } from 'rxjs';

export default scenario({
  name: '${name}',
  about: 'Does a forecast of the crowd keep the crowd away?',
  params: {
    people: param.count(5_000),
    aversion: param.real(0.7, { min: 0, max: 5, about: 'How much a forecast crowd puts people off' }),
  },
  until: 40,
  suggestions: { '--set aversion=1.5': 'every forecast defeats itself' },
  setup(world, { people: size, aversion }) {
    const forecasts = world.channel${isTyped ? '<number>' : ''}('forecasts');

    // Each person has private state. Draw from \`random\`, so that a seed repeats the run exactly.
    const people = world.population('people', size, (random) => ({ keenness: random.uniform(), goes: false }));

    // Say what one person does. What the crowd does is measured.
    people.on(forecasts, (person, forecast) => {
      person.goes = person.keenness > aversion * forecast;
    });

    // Each day's attendance is published as the next forecast, which closes the loop.
    const attendance = () => people.mean((person) => Number(person.goes));
    world.every(1).pipe(map(attendance)).subscribe(forecasts);

    world.record('attendance', forecasts);
  },
});
`;

export default async function create(target: string, { json }: SharedOptions): Promise<void> {
  const file = isCodeFile(target) ? target : `${target}.ts`;
  const name = basename(file).replace(/\.\w+$/, '');
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u.test(name)) {
    throw new InputError(`"${name}" cannot name a scenario. Use letters, digits and hyphens, as in crowded-bar.`);
  }
  await attempt(`write ${file}`, async () => {
    if (lstatSync(file, { throwIfNoEntry: false }))
      throw new InputError(`${file} already exists. Choose another name.`);
    await checkOutput(file);
    await writeFile(file, template(name, file.endsWith('ts')), { flag: 'wx' });
  });
  if (json) return printJson({ name, file });
  print(`Wrote ${file}. Run it with`, `  ${commandLine('run', file)}`);
}
