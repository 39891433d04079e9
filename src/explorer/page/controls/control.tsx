import { useMemo } from 'preact/hooks';
import { checkTableSize } from '../../../data/limits.ts';
import { type Prefix, prefixed, settingsIn, type View } from '../../view.ts';
import type { Control } from '../../worker/describe.ts';
import { complain } from '../state/player.ts';
import { tables, view } from '../state/state.ts';
import { TextBox } from './fields.tsx';
import { stopsOf } from './slider-stops.ts';

interface InputProps {
  control: Control;
  value: string;
  onInput(text: string): void;
}

/** The changes that give a parameter a value. Its settings, such as `learner.step`, go with the old one. */
export function setting(prefix: Prefix, name: string, text: string | undefined): View {
  const stale = Object.keys(settingsIn(view.value, prefix)).filter((other) => other.startsWith(`${name}.`));
  return prefixed({ ...Object.fromEntries(stale.map((other) => [other, undefined])), [name]: text }, prefix);
}

/** One parameter, in the way that suits its kind. It is marked if its value is not the `usual` one. */
export function ControlRow({ usual, ...props }: InputProps & { usual: string }) {
  const { control, value, onInput } = props;
  const isNumber = control.kind === 'real' || control.kind === 'count';
  return (
    <div class={`control ${control.name.includes('.') ? 'setting' : ''}`}>
      <span class="name">
        {control.name.split('.').at(-1)}
        {value !== usual && (
          <button
            type="button"
            class="quiet undo"
            aria-label={`Reset ${control.name}`}
            title="Reset"
            onClick={() => onInput(usual)}
          >
            ↺
          </button>
        )}
      </span>
      <Input {...props} />
      {isNumber && <Slider {...props} />}
      {control.about && <p class="note">{control.about}</p>}
    </div>
  );
}

function Input({ control, value, onInput }: InputProps) {
  const { name, kind, options } = control;
  if (kind === 'table') return <TableChooser control={control} value={value} onInput={onInput} />;
  if (kind === 'flag') {
    const isOn = /^(true|yes|on|1)$/i.test(value);
    return <input type="checkbox" aria-label={name} checked={isOn} onChange={() => onInput(String(!isOn))} />;
  }
  if (!options) return <TextBox label={name} value={value} onCommit={onInput} />;
  return (
    <select aria-label={name} value={value} onChange={({ currentTarget }) => onInput(currentTarget.value)}>
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

function Slider({ control, value, onInput }: InputProps) {
  const stops = useMemo(() => stopsOf(control), [control]);
  const above = stops.findIndex((stop) => stop >= Number(value));
  return (
    <input
      type="range"
      aria-label={control.name}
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
      complain(error);
    }
  };
  return (
    <label class="button file">
      {value || 'Choose a table…'}
      <input
        type="file"
        class="unseen"
        aria-label={control.name}
        onChange={({ currentTarget }) => choose(currentTarget)}
      />
    </label>
  );
}
