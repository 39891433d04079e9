import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';

export const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

export const csv = (...path: string[]) =>
  Papa.parse<Record<string, string>>(read(...path), { header: true, skipEmptyLines: true }).data;

export const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, read(folder, name)]));

/** The source of a scenario with a parameter `x`, whose run does `body` and then records x plus a draw. */
export const scenarioWith = (body: string, top = '', params = '') => `import { param, scenario } from 'performative';
import { map } from 'rxjs'; ${top}
export default scenario({ name: 'mine', params: { x: param.real(0), ${params} }, until: 1, setup(world, params) {
  const { x } = params;
  let extra = 0;
  world.record('y', world.at(1).pipe(map(() => { ${body}; return x + extra + world.random('noise').uniform(); })));
} });
`;
