import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../src/sweep/journal.ts';

test('rows that span many chunks of the file are read back, and half a row is cut off', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'performative-journal-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'runs.jsonl');
  const rows = [10, 300_000, 10, 70_000].map((length, run) => {
    return { status: 'failed' as const, error: 'é'.repeat(length), replay: '', run, params: {}, replicate: 0, seed: 1 };
  });
  const written = await Journal.open(path, rows.length, 'append');
  for (const row of rows) written.append(row);
  written.close();
  const { size } = statSync(path);
  appendFileSync(path, `{"error":"${'x'.repeat(200_000)}`);

  const reopened = await Journal.open(path, rows.length, 'append');
  expect([...reopened.rows()]).toEqual(rows);
  reopened.close();
  expect(statSync(path).size).toBe(size);
});
