import type { Grid } from './rows/grid.ts';

/** What pandas, Arrow and R call a saved index once it has been read and saved again. */
const SAVED_INDEX = /^(unnamed: ?0(\.\d+)*|__index_level_\d+__|\.\.\.1|row[._]?names)$/i;
/** These may also be real measures, so the cells must agree. */
const PERHAPS_INDEX = /^(index|idx|level_\d+|row|row[ ._]?(id|nr|no|num|number))$/i;
/** How pandas and readr rename the second column of one name. */
const RENAMED_TWIN = /^(.+?)\.(?:\.\.)?\d+$/;

/** The columns that say nothing of their own about a row, each with the reason. */
export function spareColumnsOf({ names, cells }: Grid): Map<string, string> {
  const spare = new Map<string, string>();
  const stems = names.map((name) => RENAMED_TWIN.exec(name)?.[1] ?? name);
  names.forEach((name, column) => {
    const own = cells[column];
    // R's read.csv calls the nameless first column X.
    const isRs = column === 0 && stems[0] === 'X' && !names.includes('Y');
    const isIndex = SAVED_INDEX.test(name) || ((isRs || PERHAPS_INDEX.test(name)) && areIndices(own));
    const first = stems.indexOf(stems[column]);
    if (isIndex || countsRows(own)) spare.set(name, 'row numbers');
    else if (first < column && stems[column] !== name && own.every((cell, row) => cell === cells[first][row])) {
      spare.set(name, `a copy of ${names[first]}`);
    }
  });
  return spare;
}

function countsRows(cells: readonly string[]): boolean {
  const first = Number(cells[0]);
  return cells.length > 2 && first <= 1 && cells.every((cell, row) => Number(cell) === first + row);
}

/** Whole numbers that all differ, or that count up and start again, as in frames joined end to end. */
const areIndices = (cells: readonly string[]) =>
  cells.every((cell) => /^\s*\d+\s*$/.test(cell)) &&
  (new Set(cells).size === cells.length ||
    cells.every((cell, row) => Number(cell) === 0 || Number(cell) === Number(cells[row - 1]) + 1));
