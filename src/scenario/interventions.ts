import { copy } from '../kernel/copy.ts';
import { checkOptions, InputError, messageOf, unknownName } from '../kernel/errors.ts';
import { actingAs } from '../kernel/recording/wiring.ts';
import type { Contents } from '../kernel/world.ts';
import { flag, type Params } from './param.ts';
import { untilParam } from './resolve.ts';

/** A change from outside, made before anything else that happens at time `at`. */
export interface Intervention {
  at: number;
  /** New values for levers. */
  set?: Record<string, unknown>;
  /** Events to send, by the name of their channel. */
  send?: Record<string, unknown>;
  /** A model to deploy in place of the platform's own. Learning goes on from it in the next round. */
  deploy?: unknown;
  /** With `deploy`: keep that model, and stop learning. */
  hold?: boolean;
  /** With `deploy`: whose model it is, if there are several platforms. */
  platform?: string;
}

const FIELDS = ['at', 'set', 'send', 'deploy', 'hold', 'platform'] as const;

/** Refuses what could be no intervention in any scenario. */
export function checkShape(data: unknown): Intervention {
  const intervention = checkOptions('an intervention', data as Intervention, FIELDS);
  for (const field of ['set', 'send'] as const) {
    const byName = intervention[field] ?? {};
    if (typeof byName !== 'object' || Array.isArray(byName)) {
      throw new InputError(`An intervention's \`${field}\` takes values by name, but is ${JSON.stringify(byName)}.`);
    }
  }
  return { ...intervention, at: untilParam.parse(intervention.at, 'The time of an intervention') };
}

/** From the JSON of one intervention or a list, as `--intervene` and the explorer's address hold it. */
export function parseInterventions(text: string): Intervention[] {
  try {
    const interventions = [JSON.parse(text)].flat().map(checkShape);
    if (interventions.every(({ set, send, deploy }) => set || send || deploy !== undefined)) return interventions;
    throw new InputError('it needs "set", "send" or "deploy"');
  } catch (error) {
    const reason = messageOf(error).replace(/\.$/, '');
    throw new InputError(`${text} is not an intervention (${reason}). Write it as in {"at":10,"set":{"pull":0}}.`);
  }
}

/** The checked values that an intervention gives to levers. */
export function leverValues({ set }: Intervention, params: Params): Record<string, unknown> {
  const levers = Object.keys(params).filter((name) => params[name].lever);
  const values = Object.entries(set ?? {}).map(([name, input]) => {
    if (levers.includes(name)) return [name, params[name].parse(input, name)];
    if (!Object.hasOwn(params, name)) throw new InputError(unknownName('lever', name, levers));
    const remedy = levers.length > 0 ? `The levers are: ${levers.join(', ')}.` : 'Declare it with param.lever.';
    throw new InputError(`${name} is not a lever, so it cannot change during a run. ${remedy}`);
  });
  return Object.fromEntries(values);
}

/** A checked copy, so that a mistake shows before the run rather than at time `at`. */
export function checkIntervention(intervention: Intervention, params: Params, contents: Contents): Intervention {
  const { at, set, send } = checkShape(intervention);
  // JSON would drop an undefined event, and with it the sending, from saved results and replay commands.
  const events = Object.entries(send ?? {}).map(([name, event]) => [
    contents.channels.get(name).name,
    copy(event) ?? null,
  ]);
  return {
    at,
    ...(set && { set: leverValues(intervention, params) }),
    ...(send && { send: Object.fromEntries(events) }),
    ...checkDeployment(intervention, contents),
  };
}

function checkDeployment({ deploy, hold, platform }: Intervention, contents: Contents): Partial<Intervention> {
  if (deploy === undefined) {
    if (hold === undefined && platform === undefined) return {};
    throw new InputError('`hold` and `platform` say how to deploy a model. Give the model too, as `deploy`.');
  }
  if (typeof deploy === 'function') {
    throw new InputError(
      'A function cannot be saved or replayed. Deploy plain data, and give the platform a `fromJson` that builds the model.',
    );
  }
  contents.platformCalled(platform).parseModel(deploy);
  return {
    deploy: copy(deploy),
    ...(flag(false).parse(hold ?? false, 'hold') && { hold: true }),
    ...(platform !== undefined && { platform }),
  };
}

export function applyIntervention(intervention: Intervention, contents: Contents): void {
  const { set = {}, send = {}, deploy, hold = false } = intervention;
  const { engine, stores, channels } = contents;
  const change = () => {
    for (const [name, value] of Object.entries(set)) stores.get(name).update(() => value);
    for (const [name, event] of Object.entries(send)) channels.get(name).next(copy(event));
    if (deploy === undefined) return;
    const platform = contents.platformCalled(intervention.platform);
    const model = platform.parseModel(deploy);
    engine.wiring?.noteChange(platform, 'deployments');
    actingAs(engine, platform, () => platform.deployInstead(model, hold));
  };
  engine.wiring?.declare(intervention, 'outside', 'interventions');
  engine.actAs({ label: 'an intervention' }, 0, () => actingAs(engine, intervention, change));
}
