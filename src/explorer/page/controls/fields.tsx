import { useLayoutEffect, useRef } from 'preact/hooks';

interface SelectProps {
  label: string;
  value: string | undefined;
  /** Values, or pairs of a value and its text. */
  options: readonly (string | readonly [string, string])[];
  onChoose(value: string): void;
}

export const Select = ({ label, value, options, onChoose }: SelectProps) => (
  <label class="inline">
    <span>{label}</span>
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChoose(currentTarget.value)}>
      {options
        .map((option) => (typeof option === 'string' ? [option, option] : option))
        .map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
    </select>
  </label>
);

interface TextProps {
  label: string;
  value: string;
  /** What is wrong with the value. */
  fault?: string;
  onCommit(text: string): void;
}

/** Takes effect on Enter or on leaving. Frames that arrive meanwhile do not disturb what is being typed. */
export function TextBox({ label, value, fault, onCommit }: TextProps) {
  const ref = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (ref.current) ref.current.value = value;
  }, [value]);
  return (
    <input
      type="text"
      ref={ref}
      aria-label={label}
      aria-invalid={fault !== undefined}
      title={fault}
      spellcheck={false}
      autocapitalize="off"
      onChange={({ currentTarget }) => onCommit(currentTarget.value)}
    />
  );
}

export const TextField = (props: TextProps) => (
  <span class="inline">
    <span aria-hidden>{props.label}</span>
    <TextBox {...props} />
  </span>
);
