// A scenario or learner that a program imported for itself has not been through our loader, so nothing says that a
// thread which loads its file gets the same thing. The file is therefore loaded once more here, as a thread would load
// it, and the export that matches is found by comparison. Files that may be the program itself are never loaded.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { addressIn, findExports } from '../../claims/exports.ts';
import { messageOf } from '../../kernel/errors.ts';
import type { Bundle } from '../../node/code/bundle.ts';
import { isCodeFile, loadModule, type UserModule } from '../../node/code/user-code.ts';
import { addressOf, locatorOf, setLocator } from '../../scenario/locator.ts';
import { isScenario } from '../../scenario/scenario.ts';
import { ThreadObstacle } from '../executor.ts';
import type { CodeReference } from '../references.ts';
import { differences } from './differences.ts';
import { fileOfFunction, loadedTexts } from './inspector.ts';

const OWN_FILE = 'Export it from a file that does not import performative/sweep, and import it from there.';
const NO_STATE = 'Pass what changes as a parameter, and keep other state inside `setup`.';
/** File systems stamp files by a clock that may be this far behind. */
const CLOCK_TICK_MILLISECONDS = 10;

export interface ImportedCode {
  readonly reference: CodeReference;
  /** Throws if the program has changed a variable that the code uses. */
  assertUnchanged(): void;
  /** Call after a run in this thread: a cache or a counter that runs write to is not the program's doing. */
  allowChangesSoFar(): void;
}

/** Returns a function that finds the export for a scenario or learner, or throws a `ThreadObstacle`. */
export function importedCodeFinder(): (held: object) => Promise<ImportedCode> {
  const modules = new Map<string, Promise<UserModule>>();
  return async (held) => {
    const subject = isScenario(held) ? `the scenario "${held.name}"` : 'a learner';
    const obstacle = (reason: string) => new ThreadObstacle(`Threads cannot load ${subject}: ${reason}`);
    const locator = locatorOf(held);
    const { file, time } =
      locator?.kind === 'imported' ? locator : { file: fileOfFunction(held), time: performance.timeOrigin };
    if (!file || !isCodeFile(file) || !existsSync(file)) throw obstacle(`no file exports it. ${OWN_FILE}`);

    const shown = relative('.', file);
    const loading = modules.get(file) ?? loadModule(file, (bundle) => refuseUnsafe(bundle, shown, time));
    modules.set(file, loading);
    const { exports, source } = await loading.catch((error) => {
      throw obstacle(messageOf(error));
    });

    const items = findExports(exports);
    const candidates = items
      .filter((item) => (isScenario(held) ? isScenario(item) && item.name === held.name : typeof item === 'function'))
      .map((item) => ({ item, changed: differences(held, item, ITSELF) }));
    const stateObstacle = (names: string[]) =>
      obstacle(`its variable \`${names[0]}\` is not as a fresh load of ${shown} leaves it. ${NO_STATE}`);
    const matches = candidates.filter(({ changed }) => changed.size === 0);
    if (matches.length > 1) throw obstacle(`${shown} exports ${matches.length} that look alike. Name them apart.`);
    if (matches.length === 0) {
      const near = candidates.find(({ changed }) => !changed.has(ITSELF));
      throw near ? stateObstacle([...near.changed]) : obstacle(`${shown} does not export it as it is. ${OWN_FILE}`);
    }

    const [{ item }] = matches;
    if (locator?.kind === 'imported' && isScenario(item)) {
      setLocator(held, { ...locator, address: addressIn(file, exports, item) });
    }
    let allowed = new Set<string>();
    return {
      reference: { file, index: items.indexOf(item), digest: source.digest, address: addressOf(held) },
      assertUnchanged() {
        const changed = [...differences(held, item, ITSELF)].filter((name) => !allowed.has(name));
        if (changed.length > 0) throw stateObstacle(changed);
      },
      allowChangesSoFar() {
        allowed = differences(held, item, ITSELF);
      },
    };
  };
}

/** Stands for the scenario or learner among the names of its variables. */
const ITSELF = 'this';

function refuseUnsafe({ source: { files }, importsSweep }: Bundle, shown: string, importedAt: number): void {
  const [, script = ''] = process.argv;
  if (importsSweep || (existsSync(script) && files.includes(realpathSync(script)))) {
    throw new Error(`it is made in ${shown}, and to load that could run the program again. ${OWN_FILE}`);
  }
  const edited = files.find((file) => mayHaveChanged(file, importedAt));
  if (edited) throw new Error(`${relative('.', edited)} has changed since it was imported. Start the program again.`);
}

/** A recent file is known to be unchanged only if V8 holds its very text, which it does not after a loader's work. */
function mayHaveChanged(file: string, since: number): boolean {
  if (statSync(file).mtimeMs < since - CLOCK_TICK_MILLISECONDS) return false;
  const texts = loadedTexts(file);
  return texts.length === 0 || texts.some((text) => text !== readFileSync(file, 'utf8'));
}
