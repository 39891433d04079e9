import type { Observable, Subscription } from 'rxjs';
import { assertSynchronous } from '../errors.ts';
import type { Random } from '../random/random.ts';
import { assertObservable } from '../streams/names.ts';
import type { Roster } from './roster.ts';

export type Pipeline<Agent> = (agent: Agent, random: Random) => Observable<unknown>;

/** Subscribes to one pipeline for each member, from when it joins until it leaves. */
export function startPipelines<Agent extends object>(
  roster: Roster<Agent>,
  declared: Pipeline<Agent>,
  name: string,
): void {
  const { engine } = roster;
  const activity = { label: `running ${name}`, roster };
  const key = roster.behaviourKey(activity.label);
  const pipeline = roster.tamperer?.pipeline({ population: roster.name, label: activity.label }, declared) ?? declared;
  const subscriptions = new Map<number, Subscription>();
  const countReaction = () => engine.reactions++;

  roster.onLeave.add((id) => {
    subscriptions.get(id)?.unsubscribe();
    subscriptions.delete(id);
  });
  roster.forEveryMember((id) =>
    engine.actAs(activity, id, () => {
      const stream = pipeline(roster.agents[id] as Agent, roster.random(key, id));
      assertSynchronous(stream);
      assertObservable(stream, `${roster.name}.each`);
      const subscription = stream.subscribe(countReaction);
      if (roster.agents[id]) subscriptions.set(id, subscription);
      else subscription.unsubscribe();
    }),
  );
}
