import { useMemo } from 'preact/hooks';
import { listOf } from '../../../charts/text.ts';
import { checkTableSize } from '../../../data/limits.ts';
import { flagIn, numberIn } from '../../../scenario/param.ts';
import { type Prefix, pick, type View } from '../../view.ts';
import type { Control } from '../../worker/describe.ts';
import { showProblem } from '../state/player.ts';
import { replace, tables, view } from '../state/state.ts';
import { TextBox } from './fields.tsx';
import { stopsOf } from './slider-stops.ts';

interface InputProps {
  control: Control;
  value: string;
  fault?: string;
  onInput(text: string): void;
}

/** The settings of a parameter, such as `learner.step`, in the future that the prefix stands for and any that follows it. */
function settingsOf(prefix: Prefix, name: string): View {
  const prefixes = prefix === 'set.' && !view.value[`change.${name}`] ? ['set.', 'change.'] : [prefix];
  return pick(view.value, (field) => prefixes.some((one) => field.startsWith(`${one}${name}.`)));
}

/** Gives a parameter a value. Its settings go with the old one. */
export const assign = (prefix: Prefix, name: string, text: string | undefined): void =>
  replace({ [prefix + name]: text }, settingsOf(prefix, name));

/** One parameter, in the way that suits its kind. It is marked if its value is not the `usual` one. */
export function ControlRow({ usual, ...props }: InputProps & { usual: string }) {
  const { control, value, fault, onInput } = props;
  const isNumber = control.kind === 'real' || control.kind === 'count';
  return (
    <div class={`control ${control.name.includes('.') ? 'setting' : ''} ${control.kind}`}>
      <span class="name">
        {control.label}
        {value !== usual && (
          <button
            type="button"
            class="quiet undo"
            aria-label={`Reset ${control.label}`}
            title="Reset"
            onClick={() => onInput(usual)}
          >
            ↺
          </button>
        )}
      </span>
      <Input {...props} />
      {isNumber && <Slider {...props} />}
      {fault && <p class="fault">{fault}</p>}
      {!fault && control.kind === 'reals' && value !== usual && <p class="reading">{readingOf(value)}</p>}
      {control.about && <p class="note">{control.about}</p>}
    </div>
  );
}

/** Much of the world writes one and a half as 1,5, which is also a list. */
function readingOf(list: string): string | undefined {
  const items = list.split(',').map(numberIn);
  if (!/(?<![\d.])\d+,\d+(?![\d.])/.test(list)) return undefined;
  return `Read as ${items.length} numbers: ${listOf(items.map(String))}. A decimal takes a point, as in 1.5.`;
}

function Input({ control, value, fault, onInput }: InputProps) {
  const { label, kind, options } = control;
  if (kind === 'table') return <TableChooser control={control} value={value} onInput={onInput} />;
  if (kind === 'flag') {
    const isOn = flagIn(value) === true;
    return <input type="checkbox" aria-label={label} checked={isOn} onChange={() => onInput(String(!isOn))} />;
  }
  // Without spaces, 520,680 would pass for one number.
  const text = kind === 'reals' && !fault ? value.replace(/,\s*/g, ', ') : value;
  if (!options) return <TextBox label={label} value={text} fault={fault} onCommit={onInput} />;
  return (
    <select
      aria-label={label}
      aria-invalid={fault !== undefined}
      value={value}
      onChange={({ currentTarget }) => onInput(currentTarget.value)}
    >
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

function Slider({ control, value, onInput }: InputProps) {
  const stops = useMemo(() => stopsOf(control), [control]);
  const above = stops.findIndex((stop) => stop >= numberIn(value));
  return (
    <input
      type="range"
      aria-label={control.label}
      aria-valuetext={value}
      max={stops.length - 1}
      value={above < 0 ? stops.length - 1 : above}
      onInput={({ currentTarget }) => onInput(String(stops[currentTarget.valueAsNumber]))}
    />
  );
}

function TableChooser({ control, value, onInput }: InputProps) {
  const choose = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (!file) return;
    // Otherwise the same file, corrected, could not be chosen again.
    input.value = '';
    try {
      checkTableSize(file.size, file.name);
      tables.value = new Map(tables.value).set(file.name, new Uint8Array(await file.arrayBuffer()));
      onInput(file.name);
    } catch (error) {
      showProblem(error);
    }
  };
  return (
    <label class="button file">
      {value || 'Choose a table…'}
      <input
        type="file"
        class="unseen"
        aria-label={control.label}
        onChange={({ currentTarget }) => choose(currentTarget)}
      />
    </label>
  );
}
