import { loadScenario } from '../../node/code/scenarios.ts';
import { serve } from '../../parallel/queue/worker.ts';
import { interruption } from '../interrupt.ts';
import { printAside } from '../output/print.ts';

interface Options {
  queue: string;
  workers?: string;
  file?: string[];
}

export default async function worker(address: string, { queue, workers, file: files }: Options): Promise<void> {
  await serve(await loadScenario(address), { queue, workers, files, signal: interruption(), onNotice: printAside });
}
