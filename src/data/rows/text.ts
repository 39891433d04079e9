import Papa from 'papaparse';
import { findDelimiter, sampleOf, split } from './delimiter.ts';
import type { Rows } from './rows.ts';

const CHUNK_CHARACTERS = 1_000_000;

/** `#tag,3` and `#,name` are not among these: they may be data or a header. */
const COMMENT = String.raw` *[#%]+(?: [^\n]*|[^\n\t;|,]*)(?=\n|$)`;
/** Under the header of a table printed as Markdown or by psql, and what may close such a table. */
const RULE = /^(?=.*--)[-| :+]+$/;
const CLOSING = /\n(\(\d+ rows?\)|```)\n*$/;
const SPACES_OR_QUOTED = /(?<=^|\s)"[^"]*(?:""[^"]*)*"|[ \t]+/g;

/** Splits delimited text. `width` is the number of columns, if the user has said. */
export function rowsOfText(whole: string, width?: number): Rows {
  const [declaration = '', declared] = /^"?sep=(.).*\n?/i.exec(whole) ?? [];
  const preambleLine = new RegExp(`(?:${COMMENT}| *)\n`, 'y');
  let end = declaration.length;
  for (preambleLine.lastIndex = end; preambleLine.test(whole); ) end = preambleLine.lastIndex;
  const preamble = whole.slice(0, end).split('\n');
  const comments = preamble.map((line) => line.trim()).filter((line) => /^[#%]/.test(line));
  const text = whole
    .slice(end)
    .replace(/^(.*\|.*\n)(.*)/, (_, header, next) => header + next.replace(RULE, ''))
    .replace(CLOSING, '');

  const sample = sampleOf(text).replace(new RegExp(`(?<=^|\n)${COMMENT}`, 'g'), '');
  const delimiter = declared ?? findDelimiter(sample, width);
  const lines = sample.split('\n');
  const last = comments.at(-1);
  return {
    delimiter,
    comments,
    commented: last === undefined ? undefined : split(withoutMarker(last, delimiter), delimiter)[0],
    firstLine: preamble.length,
    sample: split(sample, delimiter),
    isQuoted: (index) => lines[index].trimStart().startsWith('"'),
    forEach(visit) {
      const body = delimiter === ' ' ? withSingleSpaces(text) : text;
      let line = preamble.length;
      let nextBreak = body.indexOf('\n');
      Papa.parse<string[]>(body, {
        delimiter,
        newline: '\n',
        // Papa splits all it is given into lines at once, which a file of very short lines could not afford.
        chunkSize: CHUNK_CHARACTERS,
        step({ data, errors, meta }) {
          visit(data, line, errors.length > 0);
          for (; nextBreak >= 0 && nextBreak < meta.cursor; line++) nextBreak = body.indexOf('\n', nextBreak + 1);
        },
      });
    },
  };
}

/** In "# of loans" and "% repaid" the sign belongs to the name. */
const withoutMarker = (comment: string, delimiter: string) =>
  comment.replace(delimiter === ' ' ? /^[#%]+ */ : /^#+ +(?!of |[ \t;|,])/, '');

const withSingleSpaces = (text: string) =>
  text.replace(SPACES_OR_QUOTED, (match, at: number) => {
    if (match.startsWith('"')) return match;
    return [text[at - 1], text[at + match.length]].some((next) => next === undefined || next === '\n') ? '' : ' ';
  });
