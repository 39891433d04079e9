import { Observable } from 'rxjs';

const names = new WeakMap<object, string>();

export function nameStream<Stream extends Observable<unknown>>(stream: Stream, name: string): Stream {
  names.set(stream, name);
  return stream;
}

/** The name of the channel or clock that a stream was piped from. Reactions' random draws are keyed by it. */
export function streamName(stream: Observable<unknown>): string {
  for (let link: Observable<unknown> | undefined = stream; link; link = link.source) {
    const name = names.get(link);
    if (name !== undefined) return name;
  }
  return 'a stream';
}

export function assertObservable(stream: unknown, where: string): void {
  if (stream instanceof Observable) return;
  const isForeign = typeof stream === 'object' && stream !== null && 'subscribe' in stream && 'pipe' in stream;
  throw new TypeError(
    isForeign
      ? `${where} got an observable from a second copy of rxjs, whose timers and errors would escape the run. ` +
          '`npm ls rxjs` must show a single 7.8.'
      : `${where} needs a channel or another observable, but got ${typeof stream}.`,
  );
}
