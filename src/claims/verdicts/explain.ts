import { counted } from '../../kernel/errors.ts';
import type { Estimate } from '../../math/statistics.ts';
import { keyOf } from '../cases/cases.ts';
import { type Expectation, rounded } from '../expectation.ts';
import type { Example, MeasuredExample, Report } from './report.ts';

function expectationText({ kind, value, low, high }: Expectation): string {
  if (kind === 'near') return `${rounded(value)} ± ${rounded(high - value)}`;
  if (kind === 'inside') return `from ${rounded(low)} to ${rounded(high)}`;
  return kind === 'atMost' ? `at most ${rounded(high)}` : `at least ${rounded(low)}`;
}

const estimateText = ({ value, low, high }: Estimate, replicates: number) =>
  low === high
    ? rounded(value)
    : `${rounded(value)} (${rounded(low)} to ${rounded(high)}, from ${counted(replicates, 'seed')})`;

function exampleLines(example: Example | MeasuredExample): string[] {
  const settings = Object.entries(example.params).map(([name, value]) => `${name}=${keyOf(value)}`);
  const lines = [`at        ${settings.join(' ') || 'the default parameters'}`];
  if ('measured' in example) {
    const { of = example.component === undefined ? '' : `component ${example.component}` } = example.expected;
    lines.push(`expected  ${expectationText(example.expected)}${of && `, for ${of}`}`);
    lines.push(`measured  ${estimateText(example.measured, example.replicates)}`);
  }
  return [...lines, `replay    ${example.replay.replace(/^performative /, 'npx $&')}`];
}

/** How rare a regime could have been missed, such as "1 run in 100". */
export const rarityText = (rarest: number): string =>
  rarest > 0.5
    ? 'what other seeds do is unknown'
    : `a regime rarer than 1 run in ${Math.floor(1 / rarest)} could be missed`;

function coverageText({ spread, coverage: { runs, rarest, searched, corners, options }, verdict }: Report): string {
  const region = Object.entries(spread).map(
    ([name, { least, greatest }]) => `${name} ${rounded(least)} to ${rounded(greatest)}`,
  );
  region.push(...Object.entries(options).map(([name, count]) => `${counted(count, 'value')} of ${name}`));
  const some = corners && corners.tried < corners.total;
  return [
    region.join(', ') || 'one setting',
    corners &&
      corners.total > 1 &&
      `${some ? `only ${corners.tried} of` : 'all'} ${rounded(corners.total)} corners and choices${corners.excluded > 0 ? ` (\`where\` rules out ${corners.excluded})` : ''}`,
    searched > 0 && `${counted(searched, 'case')} searched`,
    counted(runs, 'run'),
    verdict === 'holds' && (rarest === null ? 'no regime within the range can mislead it' : rarityText(rarest)),
  ]
    .filter(Boolean)
    .join('; ');
}

/** The evidence behind a verdict, in lines for people to read. */
export function evidenceOf(report: Report): string[] {
  const { cases, undecided, replicates, basis, reason } = report;
  const example = report.counterexample ?? report.undecidedExample ?? report.breakdown;
  return [
    `${counted(cases, 'case')}, ${undecided} undecided, ${counted(replicates, 'seed')}, ${basis}`,
    ...(cases > 0 ? [`covered   ${coverageText(report)}`] : []),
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
