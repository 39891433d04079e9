import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);

/** The version of this package. */
export const { version }: { version: string } = require('performative/package.json');

/** The versions of the software on which a run's numbers depend. */
export const versions = { performative: version, node: process.versions.node };

const BUILD = join(require.resolve('performative/package.json'), '../dist');

/** By its path in the build. A module cannot go by its own place, since the build may move it into a chunk. */
export const ownFile = (path: string): string => join(BUILD, path);
