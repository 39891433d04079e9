import { counted } from '../../kernel/errors.ts';
import { breakageText } from './breakage.ts';
import type { Attempt, BreakingReport, ClaimUnderBreakage } from './report.ts';

function attemptText({ breakage, outcome, detail, cases }: Attempt): string {
  const [word, how] = {
    refuted: ['noticed', `refuted: ${detail}`],
    failed: ['noticed', `failed: ${detail}`],
    missed: ['missed', `still looks true in ${counted(cases, 'case')}`],
    unclear: ['unclear', `too noisy to tell: ${detail}`],
    abandoned: ['unclear', 'abandoned: the broken world takes too much work'],
  }[outcome];
  return `${word.padEnd(9)}${breakageText(breakage)} (${how})`;
}

/** What one claim noticed and missed, in lines for people to read. */
export function findingsOf({ status, attempts, reason, blindBecause }: ClaimUnderBreakage): string[] {
  if (status === 'skipped') return ['skipped, since it is marked as false'];
  if (status === 'untested') return [`untested, since it must first hold unbroken. ${reason}`];
  const lines = attempts.map(attemptText);
  if (lines.length === 0) lines.push('nothing to break: no run made through `bench` has behaviours or a platform');
  if (!blindBecause) return lines;
  return [
    ...lines,
    status === 'blind' ? `cannot notice: ${blindBecause}` : `notices, though it says that it cannot: ${blindBecause}`,
  ];
}

export function summaryOf({ claims, onlyByFailing, blind, unnoticed }: BreakingReport): string[] {
  const having = (status: ClaimUnderBreakage['status']) => claims.filter((one) => one.status === status);
  const list = (title: string, items: string[]) =>
    items.length === 0 ? [`${title}: none`] : [`${title}:`, ...items.map((item) => `  ${item}`)];
  const titleOf = ({ scenario, name }: { scenario: string; name: string }) => `${scenario}: ${name}`;
  const untested = having('untested').map(titleOf);
  return [
    `${having('notices').length} noticed, ${blind.length} never noticed, ${untested.length} untested, ${having('skipped').length} skipped as false`,
    ...(untested.length > 0 ? list('Claims that do not look true unbroken', untested) : []),
    ...(onlyByFailing.length > 0 ? list('Claims that notice only by failing', onlyByFailing.map(titleOf)) : []),
    ...list(
      'Claims that never notice',
      blind.map(
        ({ scenario, name, blindBecause = 'no reason given in `blindBecause`' }) =>
          `${scenario}: ${name} (${blindBecause})`,
      ),
    ),
    ...list(
      'Breakages that no claim notices',
      unnoticed.map(({ scenario, breakage }) => `${scenario}: ${breakageText(breakage)}`),
    ),
  ];
}

/** A report of `breakAgents` as text. */
export const explainBreaking = (report: BreakingReport): string =>
  [...report.claims.map((one) => [one.name, ...findingsOf(one)].join('\n  ')), ...summaryOf(report)].join('\n');
