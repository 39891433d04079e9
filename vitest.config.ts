import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const suite = (name: string, include: string[], options: { exclude?: string[]; globalSetup?: string } = {}) => ({
  extends: true as const,
  test: { name, include, ...options },
});

export default defineConfig({
  resolve: {
    alias: [
      { find: /^performative$/, replacement: here('src/index.ts') },
      { find: /^performative\/scenarios$/, replacement: here('scenarios/index.ts') },
      { find: /^performative\/(\w+)$/, replacement: here('src/$1/index.ts') },
    ],
  },
  test: {
    setupFiles: ['test/seed.ts'],
    // Only a backstop against hangs: speed is measured in test/bench.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    projects: [
      suite('unit', ['test/**/*.test.ts'], { exclude: ['test/system/**', 'test/reference/**'] }),
      suite('reference', ['test/reference/**/*.test.ts']),
      suite('system', ['test/system/**/*.test.ts'], { globalSetup: 'test/system/setup.ts' }),
    ],
  },
});
