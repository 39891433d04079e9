import { styleText } from 'node:util';
import { type Line, spansOf } from '../charts/text.ts';

/** Control characters but tab and newline, and those that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** The escapes are those of JSON, so a JSON document keeps its meaning. */
const printable = (text: string) =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

function printer(stream: NodeJS.WriteStream) {
  const write = stream.write.bind(stream);
  const hasColours = stream.isTTY && stream.hasColors();
  const render = (line: Line) =>
    spansOf(line)
      .map(({ text, style }) => (style && hasColours ? styleText(style, printable(text), { stream }) : printable(text)))
      .join('');
  return (...lines: Line[]): void => void write(lines.map((line) => `${render(line)}\n`).join(''));
}

/** Writes lines to standard output. Users' text in them cannot command the terminal. */
export const print = printer(process.stdout);

/** The same, to standard error. */
export const printAside = printer(process.stderr);

/** The one document of a command run with `--json`. */
export async function printJson(document: object): Promise<void> {
  const { toJson } = await import('../node/formats.ts');
  print(toJson({ format: 1, ...document }));
}

/** From now on only `print` reaches standard output: a scenario's own logging goes to standard error. */
export function reserveStandardOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** How the user reaches this program, for commands that they may paste. */
export const programName = process.env.npm_command ? 'npx performative' : 'performative';
