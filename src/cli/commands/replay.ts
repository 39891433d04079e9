import { styled } from '../../charts/text.ts';
import { InputError } from '../../kernel/errors.ts';
import { readResult } from '../../node/results/read-result.ts';
import { provenanceOf } from '../../node/results/results.ts';
import { changesBetween, loadSavedRun, OUTSIDE_STATE } from '../../node/results/saved-run.ts';
import { digestOf } from '../../scenario/digest.ts';
import { STATUS } from '../failure.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { simulate } from '../simulate.ts';

const NO_PROVENANCE = 'The file does not say which code, data and versions made it.';

export default async function replay(file: string, { json }: SharedOptions): Promise<number> {
  const saved = await readResult(file);
  if (digestOf(saved.series) !== saved.digest) {
    throw new InputError(
      `The series in ${file} do not match its own digest: it was edited or damaged after it was saved.`,
    );
  }
  const { scenario, params } = await loadSavedRun(saved, file);
  const { seed, until, interventions } = saved;
  const { result } = await simulate(scenario, { params, seed, until, interventions });

  // A later version of a scenario may record more, which contradicts nothing that was saved.
  const added = Object.keys(result.series).filter((name) => !Object.hasOwn(saved.series, name));
  const shared = Object.entries(result.series).filter(([name]) => !added.includes(name));
  const matches = digestOf(Object.fromEntries(shared)) === saved.digest;
  const more = added.length > 0 ? ` It now also records ${added.join(', ')}.` : '';
  const provenance = provenanceOf(scenario, params);
  const changes = saved.provenance ? changesBetween(saved.provenance, provenance) : [NO_PROVENANCE];
  const causes = matches ? [] : changes.length > 0 ? changes : [OUTSIDE_STATE];
  if (json) printJson({ ...result, provenance, matches, savedDigest: saved.digest, added, causes });
  else if (matches)
    print([styled('green', 'The digest matches'), `: ${scenario.name} did just what ${file} records.${more}`]);
  else {
    print(
      [
        styled('red', 'The digest differs'),
        `: ${saved.digest.slice(0, 12)} in ${file}, ${result.digest.slice(0, 12)} now.`,
      ],
      ...causes.map((cause) => `  ${cause}`),
    );
  }
  return matches ? STATUS.done : STATUS.failed;
}
