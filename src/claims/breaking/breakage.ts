import type { ModelFault } from '../../kernel/agents/tampering.ts';

/** One mutation of a world, as plain data. */
export type Breakage =
  | {
      /** `off`: the behaviour never happens. `stale`: the reaction goes on, but always gets its first event. */
      kind: 'off' | 'stale';
      population: string;
      /** Such as "reacting to polls". A second of one name ends in "(2)". */
      behaviour: string;
    }
  | { kind: ModelFault };

/** Differs for different breakages, so it also serves as a key. */
export function breakageText(breakage: Breakage): string {
  switch (breakage.kind) {
    case 'off':
      return `${breakage.population} stop ${breakage.behaviour}`;
    case 'stale':
      return `${breakage.population} see only the first event when ${breakage.behaviour}`;
    case 'frozen':
      return 'the model is frozen';
    case 'unseen':
      return 'agents see only the starting model';
  }
}

/** Each once, in an order that does not depend on which run ended first. */
export function distinctBreakages(breakages: readonly Breakage[]): Breakage[] {
  const byText = new Map(breakages.map((breakage) => [breakageText(breakage), breakage]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, breakage]) => breakage);
}
