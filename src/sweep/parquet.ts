import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { Row } from './journal.ts';

const NUMBERS_PER_GROUP = 100_000;

const emptyColumns = () =>
  (
    [
      ['run', 'INT32'],
      ['series', 'STRING'],
      ['time', 'DOUBLE'],
      ['component', 'INT32'],
      ['value', 'DOUBLE'],
    ] as const
  ).map(([name, type]) => ({ name, type, nullable: false, data: [] as unknown[] }));

/** A row for each number recorded. `run` joins it to the table of results. */
export async function writeSeries(path: string, rows: Iterable<Row>): Promise<void> {
  let columnData = emptyColumns();
  const parquet = new ParquetWriter({ writer: fileWriter(path), schema: schemaFromColumnData({ columnData }) });
  const flush = async () => {
    await parquet.write({ columnData, rowGroupSize: 2 * NUMBERS_PER_GROUP });
    columnData = emptyColumns();
  };
  for (const row of rows) {
    for (const [name, { times, values }] of Object.entries((row.status === 'ok' && row.series) || {})) {
      for (const [position, value] of values.entries()) {
        for (const [component, number] of [value].flat().entries()) {
          const cells = [row.run, name, times[position], component, number];
          for (const [column, cell] of cells.entries()) columnData[column].data.push(cell);
        }
      }
    }
    if (columnData[0].data.length >= NUMBERS_PER_GROUP) await flush();
  }
  await flush();
  await parquet.finish();
}
