import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = (path: string) => fileURLToPath(new URL(`dist/${path}`, import.meta.url));

const suite = (name: string, folder: string, options = {}) => ({
  extends: true as const,
  test: { name, include: [`${folder}/**/*.test.ts`], globalSetup: ['test/build.ts'], ...options },
});

export default defineConfig({
  // Tests run the build, loaded by Node itself. Through vitest's module runner, simulations are several times slower.
  resolve: {
    alias: [
      { find: /^performative$/, replacement: built('src/index.js') },
      { find: /^performative\/scenarios$/, replacement: built('scenarios/index.js') },
      { find: /^performative\/(\w+)$/, replacement: built('src/$1/index.js') },
      { find: /^(?:\.\.\/)+((?:src|scenarios)\/.*)\.tsx?$/, replacement: built('$1.js') },
    ],
  },
  test: {
    server: { deps: { external: [/\/dist\//] } },
    setupFiles: ['test/seed.ts'],
    maxWorkers: '100%',
    // Only a backstop against hangs: speed is measured in test/bench.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    projects: [
      suite('unit', 'test', { exclude: ['test/{system,reference}/**'] }),
      suite('reference', 'test/reference'),
      suite('system', 'test/system', { globalSetup: ['test/build.ts', 'test/system/setup.ts'] }),
    ],
  },
});
