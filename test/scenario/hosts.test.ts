import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { run } from 'performative';
import { election } from 'performative/scenarios';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shellWord } from '../../src/scenario/command.ts';
import { execute } from '../cli/performative.ts';
import { ROOT } from '../folder.ts';

test('a run works in a page that defines a stand-in for `process`', async () => {
  const options = { params: { voters: 5000 }, until: 2 };
  const contents = `import { run } from './src/index.js'; import { election } from './scenarios/index.js';
    report(run(election, ${JSON.stringify(options)}).digest);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: join(ROOT, 'dist') },
    bundle: true,
    // The project's own would lead 'performative' to the source, as a second copy.
    tsconfigRaw: {},
    write: false,
  });
  const page = { performance, TextEncoder, TextDecoder, structuredClone, setTimeout, setInterval, queueMicrotask };
  for (const process of [undefined, { env: {} }, { env: {}, versions: { node: '24.0.0' }, nextTick() {} }]) {
    const digest = await new Promise((report) => runInNewContext(outputFiles[0].text, { ...page, process, report }));
    expect(digest).toBe(run(election, options).digest);
  }
});

test("loading the library selects V8's own powers, and prints nothing", () => {
  const powers = 'console.log(Array.from({ length: 1000 }, (_, at) => (1 + at / 7) ** 1.37).join())';
  const flags = execute(process.execPath, ['--v8-options'], ROOT).stdout.includes('--use-std-math-pow')
    ? ['--no-use-std-math-pow']
    : [];
  expect(execute(process.execPath, ['-e', `import('performative').then(() => ${powers})`], ROOT)).toEqual(
    execute(process.execPath, [...flags, '-e', powers], ROOT),
  );
});

test.each([
  [String.raw`C:\models\mine.ts#a`, String.raw`"C:\models\mine.ts#a"`],
  [String.raw`data=C:\a.csv`, String.raw`data=C:\a.csv`],
  ["it's here", `"it's here"`],
  ['{"at":1,"name":"R&D"}', '"{""at"":1,""name"":""R&D""}"'],
  ['a b\\', String.raw`"a b\\"`],
  [String.raw`a\"b`, String.raw`"a\\""b"`],
  ['%PATH%', '""^%"PATH"^%""'],
  ['', '""'],
])('on Windows, %s is quoted for cmd.exe', (text, word) => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect(shellWord(text)).toBe(word);
});
