#!/usr/bin/env node
import { reportFailure } from './failure.ts';
import { program } from './program.ts';

// A reader such as `head` may leave early. The command still finishes its files and reports its status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
// Users' code can throw from a promise or a timer, where no caller is left to catch it.
process.on('uncaughtException', (error) => process.exit(reportFailure(error)));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
