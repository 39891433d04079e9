// The command line's output. This file writes blocks (`charts/blocks.ts`) to the terminal, with control characters
// escaped, and keeps standard output for the one document of `--json`.
// Read `result.ts` next, which turns a run into blocks; `analysis.ts`, `comparison.ts` and `sweep.ts` present other
// commands' results. `save.ts` writes the files of `--out`.

import { styleText } from 'node:util';
import { type Block, linesOf } from '../../charts/blocks.ts';
import { type Line, printable, spansOf } from '../../charts/text.ts';
import { jsonDocument } from '../../node/json.ts';

const WIDEST_CHART = 100;

function printer(stream: NodeJS.WriteStream) {
  const write = stream.write.bind(stream);
  const hasColours = stream.isTTY && stream.hasColors();
  const render = (line: Line) =>
    spansOf(line)
      .map(({ text, style }) => (style && hasColours ? styleText(style, printable(text), { stream }) : printable(text)))
      .join('');
  return (...blocks: Block[]): void => {
    const lines = blocks.flatMap((block) => linesOf(block, Math.min(WIDEST_CHART, stream.columns || 80)));
    write(lines.map((line) => `${render(line)}\n`).join(''));
  };
}

/** Writes to standard output. Control characters are escaped, so users' text cannot inject terminal sequences. */
export const print = printer(process.stdout);

/** The same, to standard error. */
export const printAside = printer(process.stderr);

/** The one document of a command run with `--json`. */
export function printJson(document: object): void {
  print(jsonDocument(document));
}

/** From now on only `print` reaches standard output: a scenario's own logging goes to standard error. */
export function reserveStandardOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}
