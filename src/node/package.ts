import { createRequire } from 'node:module';

/** The version of this package. */
export const { version }: { version: string } = createRequire(import.meta.url)('performative/package.json');

/** The versions of the software on which a run's numbers depend. */
export const versions = { performative: version, node: process.versions.node };
