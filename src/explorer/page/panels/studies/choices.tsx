// What the studies let a reader choose: a series to study, and parameters to vary.

import { MOST_MEASURED } from '../../../../charts/series.ts';
import { paramTerm } from '../../../../scenario/guide/names.ts';
import type { Control, Description } from '../../../worker/describe.ts';
import type { Panel } from '../../../worker/series-charts.ts';
import { Select, TextField } from '../../controls/fields.tsx';
import { frame } from '../../state/player.ts';
import { update, view } from '../../state/state.ts';

/** A series, or one component of a list. `id` is what the address calls it. */
export interface Measure {
  readonly id: string;
  readonly label: string;
  readonly series: string;
  readonly component: number;
}

export const wholeSeries = ({ name, chart }: Panel): Measure[] => [
  { id: name, label: chart.title, series: name, component: 0 },
];

export function eachComponent(panel: Panel): Measure[] {
  const { name, chart, components } = panel;
  if (components.length < 2) return wholeSeries(panel);
  return components.slice(0, MOST_MEASURED).map((label, component) => ({
    id: component === 0 ? name : `${name}.${component}`,
    label: label.startsWith(chart.title) ? label : `${chart.title}: ${label}`,
    series: name,
    component,
  }));
}

/** The measure that the view names, or else the first, and the control that chooses another. */
export function chooseMeasure(measuresOf: (panel: Panel) => Measure[]) {
  const all = frame.value?.panels.flatMap(measuresOf) ?? [];
  const measure = all.find(({ id }) => id === view.value.series) ?? all.at(0);
  // A number that is recorded twice under one label is offered once.
  const distinct = all.filter(
    (one) => one === (one.label === measure?.label ? measure : all.find(({ label }) => label === one.label)),
  );
  const options = distinct.map(({ id, label }) => [id, label] as const);
  const choice = measure && (
    <Select label="series" value={measure.id} options={options} onChoose={(series) => update({ series })} />
  );
  return { measure, choice };
}

/** Numbers that the scenario suggests changing come first, then levers, then any but counts. */
export function numericControls({ controls, suggestions }: Description): Control[] {
  const isSuggested = (name: string) => suggestions.some((suggestion) => `set.${name}` in suggestion.view);
  const interest = ({ name, kind, lever }: Control) =>
    4 * Number(kind === 'real') + 2 * Number(isSuggested(name)) + Number(lever ?? false);
  return controls.filter(({ kind }) => kind === 'real' || kind === 'count').sort((a, b) => interest(b) - interest(a));
}

interface RangeProps {
  label: string;
  /** As `name=low:high`. */
  text: string;
  description: Description;
  /** The range that a parameter starts with. */
  textOf(control: Control): string;
  onChange(text: string): void;
  /** The name of the choice of no parameter, if that is allowed. It gives empty text. */
  none?: string;
}

export function RangeChoice({ label, text, description, textOf, onChange, none }: RangeProps) {
  const controls = numericControls(description);
  const [name, range = ''] = text.split('=');
  const [low = '', high = ''] = range.split(':');
  const options = controls.map((one) => [one.name, paramTerm(description.guide, one.name).label] as const);
  const choose = (chosen: string) => onChange(controls.filter((one) => one.name === chosen).map(textOf)[0] ?? '');
  return (
    <fieldset aria-label={label}>
      <Select label={label} value={name} options={none ? [['', none], ...options] : options} onChoose={choose} />
      {name && <TextField label="from" value={low} onCommit={(end) => onChange(`${name}=${end}:${high}`)} />}
      {name && <TextField label="to" value={high} onCommit={(end) => onChange(`${name}=${low}:${end}`)} />}
    </fieldset>
  );
}
