import { createRequire } from 'node:module';

/** Of this package. */
export const { version }: { version: string } = createRequire(import.meta.url)('performative/package.json');
