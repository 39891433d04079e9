import type { View } from './view.ts';

/** A file of source code. */
export interface Listing {
  /** The built-in scenario that it belongs to. A user's file belongs to every scenario of the page. */
  readonly scenario?: string;
  readonly name: string;
  readonly text: string;
}

/** What the command hands to the page: inside it at first, and again whenever a user's file is saved. */
export interface Payload {
  /** The script of the workers. It holds the scenarios and the library. */
  readonly worker: string;
  /** For each line of that script which came from a user's file, its `file:line` there. */
  readonly origins: Readonly<Record<string, string>>;
  /** Why there is no script, if there is none. */
  readonly failure?: string;
  /** Where a page without an address opens. */
  readonly home: View;
  /** The theme of each built-in scenario. */
  readonly themes: Readonly<Record<string, string>>;
  readonly listings: readonly Listing[];
  /** Whether the server announces new payloads. */
  readonly isLive: boolean;
}
