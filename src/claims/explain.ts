import type { Estimate } from '../analysis/statistics.ts';
import { keyOf } from './cases.ts';
import type { Expectation } from './expectation.ts';
import type { Example, MeasuredExample, Report } from './report.ts';

const shown = (value: number) => String(Number(value.toPrecision(6)));
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function expectationText({ kind, value, low, high }: Expectation): string {
  if (kind === 'near') return `${shown(value)} ± ${shown(high - value)}`;
  if (kind === 'inside') return `from ${shown(low)} to ${shown(high)}`;
  return kind === 'atMost' ? `at most ${shown(high)}` : `at least ${shown(low)}`;
}

const estimateText = ({ value, low, high }: Estimate, replicates: number) =>
  low === high
    ? shown(value)
    : `${shown(value)} (${shown(low)} to ${shown(high)}, from ${counted(replicates, 'seed')})`;

function exampleLines(example: Example | MeasuredExample): string[] {
  const settings = Object.entries(example.params).map(([name, value]) => `${name}=${keyOf(value)}`);
  const lines = [`at        ${settings.join(' ') || 'the default parameters'}`];
  if ('measured' in example) {
    const part = example.component === undefined ? '' : ` in component ${example.component}`;
    lines.push(`expected  ${expectationText(example.expected)}${part}`);
    lines.push(`measured  ${estimateText(example.measured, example.replicates)}`);
  }
  return [...lines, `replay    ${example.replay}`];
}

/** The evidence behind a verdict, in lines for people to read. */
export function evidenceOf(report: Report): string[] {
  const { cases, undecided, replicates, basis, reason } = report;
  const spreads = Object.entries(report.spread).map(
    ([name, { least, median, greatest }]) => `${name} ${shown(least)} to ${shown(greatest)} (median ${shown(median)})`,
  );
  const example = report.counterexample ?? report.undecidedExample ?? report.breakdown;
  return [
    `${counted(cases, 'case')}, ${undecided} undecided, ${counted(replicates, 'seed')}, ${basis}`,
    ...(cases > 1 && spreads.length > 0 ? [`tried     ${spreads.join(', ')}`] : []),
    ...(reason?.split('\n').filter((line) => line !== `Replay: ${example?.replay}`) ?? []),
    ...(example ? exampleLines(example) : []),
  ];
}

/** Such as "holds" or "refuted, as it should be". */
export function verdictText({ verdict, expected, passed }: Report): string {
  if (expected === 'holds') return verdict;
  return passed ? 'refuted, as it should be' : `${verdict}, but should be refuted`;
}

/** A report as text. */
export const explain = (report: Report): string =>
  [`${report.name}: ${verdictText(report)}`, ...evidenceOf(report)].join('\n  ');
