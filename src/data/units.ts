import { isMissingNumber, isNumber } from './cells.ts';
import { commonest } from './rows/rows.ts';

const CURRENCY = String.raw`EUR|USD|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|TWD|HKD|SGD|KRW|RUB|TRY|DM|kr\.?|zł|Rs\.?|[A-Z]{1,2}\$`;
const MEASURE = '[kmc]?[gm]|lbs?|ft|mi|m[2²]|m?l|kWh|°[CF]?|m?s|sec|min|h|hrs?|yrs?|(?:hour|day|week|month|year)s?';
const KNOWN = new RegExp(`^(?:${CURRENCY}|${MEASURE})$`);
// Only a currency may come first: A11 and "Region 5" are codes.
const BEFORE = new RegExp(String.raw`^([-−]?)(${CURRENCY})\s*([-−(\d].*)$`);
const AFTER = /^(.*[\d)])(\s*)([\p{L}°][\p{L}/²³$]*2?\.?)$/u;
/** These change the number, or may: 5m is metres or millions. */
const MULTIPLIER = /^(k|m|mn|mio\.?|b|bn|thousand|million|billion|lakh|crore|percent|pct|am|pm)$/i;
const MONTH = /^(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)/;
const NEARLY_ALL = 0.9;

function splitUnit(cell: string): { amount: string; unit: string } | undefined {
  const before = BEFORE.exec(cell.trim());
  if (before) return { amount: before[1] + before[3], unit: before[2] };
  const [, amount, space, unit] = AFTER.exec(cell.trim()) ?? [];
  // Without a space, only a known unit counts: 12A and 3rd are codes.
  if (!unit || MONTH.test(unit) || !(space || KNOWN.test(unit) || /^k$/i.test(unit))) return undefined;
  return { amount, unit: unit.replace(/(?<=\p{L}{2})s$/u, '') };
}

/**
 * For a column of quantities, such as "EUR 3900" or "36 months": its usual unit, and the amounts in that unit. A cell
 * in any other has none, so that it is refused rather than misread.
 */
export function amountsOf(cells: readonly string[]): { unit?: string; amounts: (string | undefined)[] } | undefined {
  const parts: ReturnType<typeof splitUnit>[] = [];
  let present = 0;
  let others = 0;
  for (const cell of cells) {
    const part = splitUnit(cell);
    const isQuantity = part !== undefined && isNumber(part.amount);
    parts.push(isQuantity ? part : undefined);
    if (isMissingNumber(cell)) continue;
    present++;
    if (!isQuantity && !isNumber(cell) && ++others > (1 - NEARLY_ALL) * cells.length) return undefined;
  }
  const units = parts.flatMap((part) => part?.unit ?? []);
  const unit = commonest(units);
  if (unit === undefined || others > (1 - NEARLY_ALL) * present) return undefined;
  // Where most cells have no unit, it is the others that are at fault.
  if (units.length <= present / 2) {
    return KNOWN.test(unit) ? { amounts: cells.map((cell, row) => (parts[row] ? undefined : cell)) } : undefined;
  }
  const isUniform = units.filter((other) => other === unit).length >= NEARLY_ALL * units.length;
  if (!isUniform && !KNOWN.test(unit) && !MULTIPLIER.test(unit)) return undefined;
  const usable = MULTIPLIER.test(unit) ? undefined : unit;
  const amounts = parts.map((part, row) => {
    if (part) return part.unit === usable ? part.amount : undefined;
    return isMissingNumber(cells[row]) || cells[row].trim() === '0' ? cells[row] : undefined;
  });
  return { unit: usable, amounts };
}
