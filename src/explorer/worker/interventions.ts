import { listOf } from '../../charts/text.ts';
import { isObject } from '../../kernel/copy.ts';
import { settingText } from '../../scenario/command.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import { channelTerm, paramTerm } from '../../scenario/guide/names.ts';
import type { Intervention } from '../../scenario/interventions.ts';

/** An event or a model may be any data. */
const shown = (value: unknown) => ([value].flat().some(isObject) ? JSON.stringify(value) : settingText(value));

/** As in "At time 6, rate becomes 2." */
export function describeIntervention({ at, set, send, deploy, hold, platform }: Intervention, guide: Guide): string {
  const changes = [
    ...Object.entries(set ?? {}).map(([name, value]) => `${paramTerm(guide, name).label} becomes ${shown(value)}`),
    ...Object.entries(send ?? {}).map(
      ([name, event]) => `${shown(event)} is sent to ${channelTerm(guide, name).label}`,
    ),
    ...(deploy === undefined
      ? []
      : [`${platform ?? 'the platform'} ${hold ? 'keeps to' : 'deploys'} the model ${shown(deploy)}`]),
  ];
  return `At time ${at}, ${listOf(changes) || 'nothing changes'}.`;
}
