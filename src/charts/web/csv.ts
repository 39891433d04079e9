import Papa from 'papaparse';
import type { ResultData } from '../../scenario/result.ts';
import type { Band, Chart, Layer } from '../chart.ts';

const NUMBER = /-?\d+(\.\d+)?(e[+-]\d+)?/.source;
const FORMULA = new RegExp(`^(?!${NUMBER}(,${NUMBER})+$)(\\s*[=+\\-@]|[\\t\\r])`);

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Numbers and lists of them do not. */
export const toCsv = (rows: unknown[][]): string =>
  `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: '\n' })}\n`;

/** One row for each number recorded. */
export function tidyCsv({ series }: ResultData): string {
  const rows = Object.entries(series).flatMap(([name, { times, values }]) =>
    values.flatMap((value, position) => [value].flat().map((number, index) => [name, times[position], index, number])),
  );
  return toCsv([['series', 'time', 'component', 'value'], ...rows]);
}

/**
 * One row for each point plotted. `low` and `high` are its band or whiskers, and `value` is the shade of a heat map's
 * cell. Beside whiskers, `y` is the name.
 */
export function chartsCsv(charts: readonly Chart[]): string {
  const rows = charts.flatMap(({ title, name, x, y, layers }) => {
    const bandOf = (line: Layer) =>
      layers.find((band): band is Band => band.kind === 'band' && band.label === line.label && band.x === line.x);
    const paired = new Set<Layer | undefined>(layers.filter(({ kind }) => kind !== 'band').map(bandOf));
    return layers
      .filter((layer) => !paired.has(layer))
      .flatMap((layer) => {
        const band = 'low' in layer ? layer : bandOf(layer);
        const heights = 'y' in layer ? layer.y : 'names' in layer ? layer.names : [];
        const columns = [layer.x, heights, band?.low, band?.high, 'value' in layer ? layer.value : []];
        const names = [name ?? title, layer.name ?? layer.label, x.name ?? x.label, y.name ?? name ?? y.label];
        return layer.x.map((_, at) => [...names, ...columns.map((column) => column?.[at])]);
      });
  });
  return toCsv([['chart', 'curve', 'xLabel', 'yLabel', 'x', 'y', 'low', 'high', 'value'], ...rows]);
}
