import type { ResultData } from '../../scenario/result.ts';

/** Which columns a run chose by itself, and which it left. */
export const showColumns = ({ columns = {}, params }: ResultData): string[] =>
  Object.entries(columns).flatMap(([name, { used, left }]) => {
    const reasons = [...new Set(Object.values(left))].map((reason) => {
      const names = Object.keys(left).filter((column) => left[column] === reason);
      return `${names.join(', ')} (${reason})`;
    });
    return [`Columns used from ${params[name]}: ${used.join(', ')}`, `Columns left: ${reasons.join('; ') || 'none'}`];
  });
