import type { Report } from '../claims/verdicts/report.ts';
import type { Chart, Layer } from './chart.ts';

/** What every case measured. A point or deviation that differs between cases is left out. */
function labelOf(cases: Report['judged'], predicts: string | undefined): string {
  const labels = cases.map(({ expected }) => expected.of);
  const stems = labels.map((label) => label?.replace(/ from [-\d{].*/, ''));
  const shared = [labels, stems].find((own) => new Set(own).size === 1)?.[0];
  return shared ?? (predicts ? `final ${predicts}` : 'measured value');
}

/** What a check measured in each case, beside what the claim expects. A list shows the component that decided. */
export function claimChart({ name, judged, predicts }: Report): Chart[] {
  if (judged.length === 0) return [];
  const drawn = Object.keys(judged[0].drawn).filter((key) =>
    judged.some((one) => one.drawn[key] !== judged[0].drawn[key]),
  );
  const [only] = drawn;
  const isCurve = drawn.length === 1 && judged.every((one) => typeof one.drawn[only] === 'number');
  const cases = isCurve
    ? judged.toSorted((a, b) => Number(a.drawn[only]) - Number(b.drawn[only]))
    : judged.toSorted((a, b) => a.expected.value - b.expected.value);
  const x = cases.map((one, index) => (isCurve ? Number(one.drawn[only]) : index + 1));
  // A single case is widened, so that its expectation shows as a level.
  const span = cases.length > 1 ? x : [0.5, 1.5];
  const [value, low, high] = (['value', 'low', 'high'] as const).map((part) =>
    span.map((_, index) => cases[index % cases.length].expected[part]),
  );
  const { kind } = cases[0].expected;
  const expected: Layer[] =
    kind === 'atMost' || kind === 'atLeast'
      ? [
          {
            kind: 'line',
            reference: true,
            label: `expected at ${kind === 'atMost' ? 'most' : 'least'}`,
            x: span,
            y: kind === 'atMost' ? high : low,
          },
        ]
      : [{ kind: 'band', label: 'tolerance', meaning: 'neutral', x: span, low, high }];
  if (kind === 'near') expected.push({ kind: 'line', reference: true, label: 'expected', x: span, y: value });
  const intervals = cases.flatMap(({ measured }) => [measured.low, measured.high, Number.NaN]);
  const layers: Layer[] = [
    ...expected,
    {
      kind: 'line',
      label: 'measured',
      meaning: 'actual',
      x: x.flatMap((place) => [place, place, place]),
      y: intervals,
    },
    { kind: 'points', label: 'measured', meaning: 'actual', x, y: cases.map(({ measured }) => measured.value) },
  ];
  // Four steps keep the ticks whole.
  const across = isCurve ? { label: only } : { label: 'cases, by expected value', covers: [0, 4] };
  return [{ title: name, x: across, y: { label: labelOf(cases, predicts) }, layers }];
}
