import { callSites } from '../kernel/call-sites.ts';
import { nodeProcess } from '../kernel/node-process.ts';
import type { Locator } from './locator.ts';

/** Taken now, since a scenario may be defined inside a run, which refuses the clock. */
const wallClock = Date.now;

/** The path of a script, which V8 names by path or by URL. */
export const scriptPath = (name: string): string =>
  name.startsWith('file:') ? process.getBuiltinModule('node:url').fileURLToPath(name) : name;

/**
 * Locates a scenario as it is being defined. The file is the outermost on the stack, since that is the one to export
 * what a helper function makes for it.
 */
export function locateDefinition(): Locator | undefined {
  if (!nodeProcess) return undefined;
  const sites = callSites().filter((site) => site.getFileName());
  // Beyond Node's own frames and the first `await` lie the modules that imported this one.
  const end = sites.findIndex((site) => site.isAsync() || site.getFileName()?.startsWith('node:'));
  const ownFolder = scriptPath(sites[0]?.getFileName() ?? '').replace(/[^\\/]*$/, '');
  const callers = sites
    .slice(0, end < 0 ? undefined : end)
    .map((site) => ({ site, file: scriptPath(site.getFileName() ?? '') }))
    .filter(({ file }) => !file.startsWith(ownFolder));
  const caller = callers.findLast(({ file }) => !/[\\/]node_modules[\\/]/.test(file)) ?? callers[0];
  return caller && { kind: 'imported', address: originalFile(caller.site), file: caller.file, time: wallClock() };
}

/** A replay command names the file that the user wrote, not a bundle made from it. */
function originalFile(site: NodeJS.CallSite): string {
  const script = site.getFileName() ?? '';
  const map = process.getBuiltinModule('node:module').findSourceMap(script);
  const origin = map?.findOrigin(site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1);
  return scriptPath(origin && 'fileName' in origin ? origin.fileName : script);
}
