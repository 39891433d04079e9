import { randomInt, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { InputError } from '../kernel/errors.ts';

const HEARTBEAT_MILLISECONDS = 5000;
const STALE_MILLISECONDS = 30_000;
const ATTEMPTS = 4;
const LOCK_NAME = /^\.lock,(.*),(\d+),[\w-]+$/;
const HOST = encodeURIComponent(hostname());

const heldHere = new Set<string>();

export interface Lock {
  /** Throws if another process took the folder over, as it may while this one is suspended. */
  assertHeld(): void;
  release(): void;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A killed process's lock lapses at once on its own machine, and elsewhere when its heartbeat is missed. */
function locksIn(folder: string) {
  return readdirSync(folder).flatMap((name) => {
    const [, host, pid] = LOCK_NAME.exec(name) ?? [];
    if (pid === undefined) return [];
    const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const exists = host !== HOST || (Number(pid) === process.pid ? heldHere.has(name) : isRunning(Number(pid)));
    return { name, owner: `process ${pid} on ${host}`, isLive: exists && Date.now() - touched < STALE_MILLISECONDS };
  });
}

/**
 * Each claimant leaves a file of its own and then looks for the others', so two can never both succeed, as they could
 * by replacing one stale file. If they meet, both step back and try again.
 */
export async function lockFolder(folder: string): Promise<Lock> {
  const name = `.lock,${HOST},${process.pid},${randomUUID()}`;
  const path = join(folder, name);
  const withdraw = () => {
    heldHere.delete(name);
    rmSync(path, { force: true });
  };
  for (let attempt = 1; ; attempt++) {
    writeFileSync(path, '');
    heldHere.add(name);
    const others = locksIn(folder).filter((lock) => lock.name !== name);
    const rival = others.find(({ isLive }) => isLive);
    if (!rival) {
      for (const stale of others) rmSync(join(folder, stale.name), { force: true });
      break;
    }
    withdraw();
    if (attempt === ATTEMPTS) {
      throw new InputError(
        `Another sweep is writing to ${folder} (${rival.owner}). Wait for it, or choose another folder. ` +
          `If it was killed, the folder is free within ${STALE_MILLISECONDS / 1000} s.`,
      );
    }
    await pause(randomInt(10, 100));
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MILLISECONDS).unref();
  return {
    assertHeld() {
      if (!existsSync(path)) throw new InputError(`${folder} was removed, or taken over by another sweep.`);
    },
    release() {
      clearInterval(heartbeat);
      withdraw();
    },
  };
}
