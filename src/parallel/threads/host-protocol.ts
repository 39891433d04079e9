import type { Limits } from '../settings.ts';
import type { Reply } from './run-thread.ts';

export interface HostSettings extends Limits {
  threads: number;
}

export type HostReply = Reply | { status: 'out of memory' };

export type HostMessage = 'started' | { id: number; reply: HostReply };

/** The exit status of a host that started and then threw. Node's own is 1, which on Windows also means killed. */
export const CRASHED = 70;
