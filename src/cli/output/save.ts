import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Block, chartsIn, figures, type LogAxes } from '../../charts/blocks.ts';
import type { Chart } from '../../charts/chart.ts';
import { chartsCsv } from '../../charts/web/csv.ts';
import type { Presentation } from '../../charts/web/page.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import { userFiles } from '../../node/code/user-code.ts';
import { checkOutput, formatOf, writeOutput } from '../../node/files.ts';
import { tablesRead } from '../../node/inputs.ts';
import { jsonDocument } from '../../node/json.ts';
import { version } from '../../node/package.ts';
import { toHtml, toSvg } from '../../node/results/presentations.ts';
import { commandLine } from '../../scenario/command.ts';
import { printAside } from './print.ts';

export interface SaveOptions {
  out?: string[];
  chart?: string;
  log?: LogAxes;
}

/** What a command found: as people read it, and as `--json` gives it. */
export interface Findings<Data> {
  title: string;
  about?: string;
  blocks: readonly Block[];
  data: Data;
}

type Formats<Data> = Record<string, (data: Data, path: string) => string>;

/**
 * Refuses, before the work, any `--out` that could not be written or that has been read. Returns the function that
 * writes them: a page as .html, the charts as .svg, their numbers as .csv, and `data` in `dataFormats`. Call that after
 * printing, so that a full disk does not lose the result. `newFolder` is one that the work will create, and
 * `inputs` are files that were read, other than code and tables.
 */
export async function prepareToSave<Data extends object>(
  { out = [], chart, newFolder, inputs = [] }: SaveOptions & { newFolder?: string; inputs?: readonly string[] },
  dataFormats: Formats<Data> = { '.json': (data) => `${jsonDocument(data)}\n` },
): Promise<(findings: Findings<Data>) => Promise<void>> {
  const formats: Record<string, (findings: Findings<Data>, path: string) => string | Promise<string>> = {
    '.html': (findings) => toHtml(presentationOf(findings)),
    '.svg': (findings, path) =>
      toSvg(presentationOf({ ...findings, blocks: [figures(chosen(findings.blocks, path, chart))] })),
    '.csv': ({ blocks }, path) => chartsCsv(chosen(blocks, path, chart)),
  };
  const ofCharts = [formats['.svg'], formats['.csv']];
  for (const [extension, write] of Object.entries(dataFormats))
    formats[extension] = ({ data }, path) => write(data, path);
  const mustWait = (path: string) =>
    newFolder && !existsSync(newFolder) && resolve(dirname(path)) === resolve(newFolder);
  for (const path of out) if (!mustWait(path)) await checkOutput(path, [...userFiles, ...tablesRead, ...inputs]);
  const files = out.map((path) => ({ path, format: formatOf(path, formats) }));
  const isFigure = ({ format }: (typeof files)[number]) => Number(ofCharts.includes(format));
  if (chart !== undefined && !files.some(isFigure)) {
    throw new InputError('--chart picks the chart for a figure. Name its file too, as in --out figure.svg.');
  }
  return async (findings) => {
    // Figures come last, since only they can still be refused.
    for (const { path, format } of files.toSorted((a, b) => isFigure(a) - isFigure(b))) {
      await writeOutput(path, await format(findings, path));
      printAside(`Saved ${path}`);
    }
  };
}

const presentationOf = ({ title, about, blocks }: Findings<unknown>): Presentation => ({
  title,
  about,
  blocks,
  command: commandLine(...process.argv.slice(2)),
  versions: `performative ${version}, Node ${process.versions.node}`,
});

function chosen(blocks: readonly Block[], path: string, title?: string): Chart[] {
  const charts = chartsIn(blocks);
  if (charts.length === 0) throw new InputError(`Cannot write ${path}: this result has no chart. Save it as .html.`);
  if (title === undefined) return charts;
  // Equal series share a chart, whose title joins their names.
  const titled = charts.filter((chart) =>
    [chart.title, chart.name ?? chart.title].some((whole) => [whole, ...whole.split(' = ')].includes(title)),
  );
  if (titled.length > 0) return titled;
  const titles = charts.map((chart) => chart.name ?? chart.title);
  throw new InputError(`Cannot write ${path}. ${unknownName('chart', title, titles)}`);
}
