import { type Block, figures, heading, verbatim } from '../../charts/blocks.ts';
import { claimChart } from '../../charts/claim.ts';
import { type Line, spansOf, styled } from '../../charts/text.ts';
import { breakAgents } from '../../claims/breaking/break-agents.ts';
import { findingsOf, summaryOf } from '../../claims/breaking/explain.ts';
import type { ClaimUnderBreakage } from '../../claims/breaking/report.ts';
import { assertWellFormed, check as checkClaim, quick } from '../../claims/check.ts';
import type { Claim } from '../../claims/claim.ts';
import { type CheckOptions, casesParam } from '../../claims/inquiry.ts';
import { rarestParam } from '../../claims/verdicts/coverage.ts';
import { evidenceOf, verdictText } from '../../claims/verdicts/explain.ts';
import type { Report } from '../../claims/verdicts/report.ts';
import { InputError } from '../../kernel/errors.ts';
import { claimsNamed, loadClaims } from '../../node/code/claims.ts';
import { withPool } from '../../parallel/pool.ts';
import { seedParam } from '../../scenario/resolve.ts';
import { STATUS } from '../failure.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';

interface Options extends SharedOptions, SaveOptions {
  claim?: string;
  cases?: string;
  rarest?: string;
  quick?: boolean;
  only?: string;
  breakAgents?: boolean;
  workers?: string;
}

export default async function check(address: string | undefined, options: Options): Promise<number> {
  const effort: CheckOptions = {
    ...(options.quick && quick),
    ...(options.cases !== undefined && { cases: casesParam.parse(options.cases, '--cases') }),
    ...(options.rarest !== undefined && { rarest: rarestParam.parse(options.rarest, '--rarest') }),
    seed: seedParam.parse(options.seed ?? seedParam.default, '--seed'),
    only: options.only === undefined ? undefined : await parseCase(options.only),
  };
  const claims = claimsNamed(await loadClaims(address), options.claim);
  if (effort.only && claims.length > 1) throw new InputError('--only gives a case of one claim. Name it with --claim.');
  if (claims.length > 1) for (const claim of claims) assertWellFormed(claim, effort.seed);

  if (options.breakAgents) return checkBroken(address, claims, effort, options);

  const save = await prepareToSave(options);
  const reports: Report[] = [];
  await withPool({ workers: options.workers }, async (runner) => {
    for (const claim of claims) {
      const bar = progressBar(`claim ${reports.length + 1} of ${claims.length}`);
      const onProgress: CheckOptions['onProgress'] = ({ done, cases }) => bar.update(done, cases);
      const report = await checkClaim(claim, { ...effort, runner, onProgress }).finally(bar.stop);
      reports.push(report);
      if (!options.json)
        print(
          [styled('dim', `${report.scenario}: `), styled('bold', report.name)],
          ...showEvidence(report).map((line) => ['  ', ...spansOf(line)]),
          '',
        );
    }
  });
  if (options.json) printJson({ claims: reports });
  else print(showTally(reports));
  const blocks = reports.flatMap((report): Block[] => [
    heading(report.name, report.scenario),
    verbatim(showEvidence(report)),
    figures(claimChart(report)),
  ]);
  await save({ title: address ?? 'Built-in claims', about: showTally(reports), blocks, data: { claims: reports } });
  const statuses = reports.map(statusOf);
  return [STATUS.failed, STATUS.inconclusive].find((status) => statuses.includes(status)) ?? STATUS.done;
}

async function checkBroken(
  address: string | undefined,
  claims: readonly Claim[],
  { cases, seed }: CheckOptions,
  options: Options,
): Promise<number> {
  const save = await prepareToSave(options);
  let bar = progressBar(`claim 1 of ${claims.length}`);
  let done = 0;
  const onProgress = (progress: { done: number; breakages: number }) => bar.update(progress.done, progress.breakages);
  const onClaim = (one: ClaimUnderBreakage) => {
    bar.stop();
    if (!options.json && one.status !== 'skipped') {
      print(
        [styled('dim', `${one.scenario}: `), styled('bold', one.name)],
        ...findingsOf(one).map((line) => `  ${line}`),
        '',
      );
    }
    bar = progressBar(`claim ${++done + 1} of ${claims.length}`);
  };
  const report = await withPool({ workers: options.workers }, (runner) =>
    breakAgents(claims, { cases, seed, runner, onClaim, onProgress }),
  ).finally(() => bar.stop());
  if (options.json) printJson(report);
  else print(...summaryOf(report));
  const blocks = report.claims.flatMap((one) => [heading(one.name, one.scenario), verbatim(findingsOf(one))]);
  await save({
    title: address ?? 'Built-in claims',
    blocks: [...blocks, heading('Summary'), verbatim(summaryOf(report))],
    data: report,
  });
  const faulted = report.claims.filter(({ passed }) => !passed);
  if (faulted.some(({ status, crashed }) => status === 'blind' || crashed)) return STATUS.failed;
  return faulted.length > 0 ? STATUS.inconclusive : STATUS.done;
}

function statusOf({ passed, verdict, breakdown }: Report): number {
  if (passed) return STATUS.done;
  return verdict === 'inconclusive' && !breakdown?.crashed ? STATUS.inconclusive : STATUS.failed;
}

function showEvidence(report: Report): Line[] {
  const colour = report.passed ? 'green' : statusOf(report) === STATUS.failed ? 'red' : 'yellow';
  const verdict = report.breakdown?.crashed ? 'failed' : verdictText(report);
  const [first, ...rest] = evidenceOf(report);
  return [[styled(colour, verdict), `: ${first}`], ...rest];
}

function showTally(reports: Report[]): string {
  const count = (status: number) => reports.filter((report) => statusOf(report) === status).length;
  return `${count(STATUS.done)} passed, ${count(STATUS.failed)} failed, ${count(STATUS.inconclusive)} inconclusive`;
}

async function parseCase(text: string): Promise<Record<string, unknown>> {
  const { caseSchema, parseJson } = await import('../../node/schemas.ts');
  const remedy = `Write it as in --only '{"sensitivity":0.5}'.`;
  return parseJson(text, caseSchema, `${text} is not a case`, remedy);
}
