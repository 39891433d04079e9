import { isPlainObject } from '../../kernel/copy.ts';

const isMissing = (value: unknown) => value === null || value === undefined || value === '' || Number.isNaN(value);

function missing(what: string, value: unknown): RangeError {
  const shown = value === '' ? 'empty text' : String(value);
  return new RangeError(`${what} is ${shown}, where a number belongs. Leave that sample out, or fill the value in.`);
}

/** Arithmetic takes null and empty text for 0, so a gap among a sample's numbers would bias a fit without a word. */
export class SampleCheck {
  /** By field, whether it was last seen as a number or as a gap. A field that is never a number is none of our business. */
  private readonly fields = new Map<string, 'number' | { gap: unknown }>();

  check(sample: unknown): void {
    if (isPlainObject(sample)) for (const name in sample) this.checkField(name, sample[name]);
    else this.checkField('', sample);
  }

  private checkField(name: string, value: unknown): void {
    const what = () => (name === '' ? 'A sample' : `A sample's \`${name}\``);
    if (typeof value === 'object' && value !== null) {
      const gap = Array.isArray(value) ? value.findIndex(isMissing) : -1;
      if (gap < 0 || !Array.isArray(value)) return;
      if (name === 'features' || value.some((item) => typeof item === 'number'))
        throw missing(`Item ${gap} of ${what().toLowerCase()}`, value[gap]);
      return;
    }
    const isGap = isMissing(value);
    if (!isGap && typeof value !== 'number') return;
    const before = this.fields.get(name);
    const isAlwaysWrong = Number.isNaN(value) || name === 'label' || (name === '' && value === null);
    if (isGap && (isAlwaysWrong || before === 'number')) throw missing(what(), value);
    if (!isGap && typeof before === 'object') throw missing(`In an earlier one, ${what().toLowerCase()}`, before.gap);
    if (before === undefined) this.fields.set(name, isGap ? { gap: value } : 'number');
  }
}
