import { copy } from 'performative';
import { of, take, timer } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, logOf, runWorld } from './worlds.ts';

describe('channels', () => {
  test('all subscribers see nested events in one order, while other channels deliver at once', () => {
    const log = logOf((world, log) => {
      const [news, aside] = [world.channel('news'), world.channel('aside')];
      news.subscribe((event) => {
        if (event === 1) for (const channel of [news, aside]) channel.next(2);
        log(`first ${event}`);
      });
      news.subscribe((event) => log(`second ${event}`));
      aside.subscribe((event) => log(`aside ${event}`));
      world.at(1).subscribe(news);
    });
    expect(log).toEqual(['aside 2', 'first 1', 'second 1', 'first 2', 'second 2']);
  });

  test('what is sent during setup reaches later subscribers, and completion is ignored', () => {
    const result = runWorld((world) => {
      const news = world.channel('news');
      of(1, 2).subscribe(news);
      world.at(3).subscribe(news);
      world.record('news', news);
    });
    expect(result.series.news).toEqual({ times: [0, 0, 3], values: [1, 2, 3] });
  });

  test('subscribers may come and go in mid-delivery', () => {
    const log = logOf((world, log) => {
      const news = world.channel('news');
      news.pipe(take(1)).subscribe(() => {
        leaving.unsubscribe();
        news.subscribe((time) => log(`new ${time}`));
      });
      const leaving = news.subscribe(log);
      news.subscribe((time) => log(`old ${time}`));
      world.every(5).subscribe(news);
    });
    expect(log).toEqual(['old 5', 'old 10', 'new 10']);
  });
});

describe('whatever keeps an event keeps a copy', () => {
  test.each([Array, Float64Array])('of a live %o', (List) => {
    const seen = [];
    const result = runWorld((world) => {
      const news = world.channel('news');
      const live = List.of(1);
      world.record('news', news);
      crowd(world, 1).on(news, (_agent, event) => seen.push(event[0]), { after: 5 });
      news.next(live);
      live[0] = 2;
      timer(1).subscribe(() => {
        news.next(live);
        live[0] = 3;
      });
    });
    expect(result.series.news.values).toEqual([[1], [2]]);
    expect(seen).toEqual([1, 2]);
  });

  test('down to the last level, refusing cycles', () => {
    const make = () => ({ list: [{ x: 1 }], map: new Map([['key', [1]]]), set: new Set([1]) });
    const original = make();
    const copied = copy(original);
    original.list[0].x++;
    original.map.get('key').push(2);
    original.set.add(2);
    expect(copied).toEqual(make());
    original.list.push(original);
    expect(() => copy(original)).toThrow('contains itself');
  });
});

describe('stores', () => {
  test('emit each change, and earlier values stay as they were', () => {
    const values = logOf((world, log) => {
      const store = world.store('ledger', { entries: [], terms: { rate: 1 } });
      log(store.value);
      store.changes.subscribe(log);
      world.every(5).subscribe((time) => store.update((draft) => void draft.entries.push(time)));
      world.every(1).subscribe(() => store.update(() => {}));
    });
    expect(values.map(({ entries }) => entries)).toEqual([[], [5], [5, 10]]);
    expect(values[2].terms).toBe(values[0].terms);
    expect(() => values[2].entries.push(0)).toThrow(TypeError);
  });

  test('neither freeze nor follow an agent that is put into them', () => {
    const log = logOf((world, log) => {
      const agent = { scores: [1] };
      const store = world.store('best', { agent: null });
      store.update((draft) => void Object.assign(draft, { agent }));
      agent.scores.push(2);
      log(store.value.agent);
    });
    expect(log).toEqual([{ scores: [1] }]);
  });

  test('refuse what cannot be frozen', () => {
    expect(() => runWorld((world) => world.store('x', { weights: new Float64Array(2) }))).toThrow('Float64Array');
  });

  test('refuse an update inside an update, which would be lost', () => {
    const nested = (world) => {
      const store = world.store('tally', { inner: 0, outer: 0 });
      store.update((draft) => {
        store.update((same) => void same.inner++);
        draft.outer++;
      });
    };
    expect(() => runWorld(nested)).toThrow('Store "tally" was updated from inside');
  });
});
