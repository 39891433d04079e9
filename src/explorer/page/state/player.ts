import { batch, computed, effect, signal } from '@preact/signals';
import { messageOf } from '../../../kernel/errors.ts';
import { clamp } from '../../../math/bounds.ts';
import { numberIn } from '../../../scenario/param.ts';
import { FieldError, type FieldName, forkPart, framePart, runPart, toAddress } from '../../view.ts';
import type { Faults } from '../../worker/checks/faults.ts';
import type { Description } from '../../worker/describe.ts';
import type { Frame } from '../../worker/frames.ts';
import { queryWorker, Remote, Stopped, workerVersion } from './remote.ts';
import { notice, payload, playing, update, view, watch } from './state.ts';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SECONDS_FOR_A_RUN = 15;
/** In milliseconds: the most wall time that one frame may cover, so that a slow run plays slowly and skips nothing. */
const LONGEST_FRAME = 200;
/** In milliseconds: the least time between frames. Dots are interpolated between them, so few are needed. */
const SHORTEST_FRAME = 60;
/** After this long, a run is said to be slow, and one that is no longer wanted is stopped. */
const SLOW_FRAME = 1000;

/** The worker that keeps the live runs. */
export const runWorker = new Remote();
export const description = signal<Description | undefined>(undefined);
const latestFrame = signal<Frame | undefined>(undefined);
export const frame = computed(() =>
  latestFrame.value?.scenario === view.value.scenario ? latestFrame.value : undefined,
);
/** An error, or the text of a run's failure. */
const failure = signal<unknown>(undefined);
export const problem = computed(() => (failure.value === undefined ? undefined : messageOf(failure.value)));
const faults = signal<Faults>({});
/** Whether the frame on the page is behind the view. */
export const isBusy = signal(false);
export const isSlow = signal(false);

export const runView = watch(runPart);
export const forkView = watch(forkPart);
const frameView = watch(framePart);

export const until = computed(
  () => numberIn(view.value.until ?? String(description.value?.until ?? frame.value?.until)) || 0,
);
export const time = computed(() => Math.min(numberIn(view.value.time ?? '0') || 0, until.value));
export const forkTime = computed(() => numberIn(view.value.fork ?? '0') || 0);
/** A round or, in a very short run, a quarter of it. */
export const stepSize = computed(() => (until.value >= 2 ? 1 : until.value / 4 || 1));
export const speed = computed(() => SPEEDS.find((one) => String(one) === view.value.speed) ?? 1);

// An error is cleared when the scenario changes.
computed(() => view.value.scenario).subscribe(() => (failure.value = undefined));

effect(() => {
  const [asked] = [forkView.value, workerVersion.value];
  if (asked.scenario === undefined || payload.value.failure) return;
  // The error is ignored here, since the request for a frame meets the same one and reports it.
  Promise.all([queryWorker.call('describe', asked), queryWorker.call('faults', asked)]).then(
    (answers) => batch(() => ([description.value, faults.value] = answers)),
    () => undefined,
  );
});

/** What is wrong with a field. Some faults are found only once the run is tried. */
export function faultOf(field: FieldName): string | undefined {
  if (view.value[field] === undefined) return undefined;
  if (Object.keys(faults.value).length > 0) return faults.value[field];
  const error = failure.value;
  return error instanceof FieldError && error.fields.includes(field) ? error.message : undefined;
}

let repairedFor: string | undefined;

/** Once for each version of a user's file, drops from the view whatever that version has no place for. */
async function repair(): Promise<void> {
  const { isLive, worker } = payload.peek();
  if (!isLive || worker === repairedFor) return;
  const { changes, reasons } = await queryWorker.call('repairs', view.peek());
  repairedFor = worker;
  if (view.peek().scenario !== undefined) update(changes);
  if (reasons.length > 0) notice.value = { text: reasons.join('\n') };
}

/** Asks for frames, one at a time, until the page has caught up with the view. */
async function catchUp(): Promise<void> {
  isBusy.value = true;
  for (let asked: unknown, known: unknown; asked !== frameView.peek() || known !== workerVersion.peek(); ) {
    [asked, known] = [frameView.peek(), workerVersion.peek()];
    if (frameView.peek().scenario === undefined || payload.peek().failure) break;
    const run = forkView.peek();
    const watchdog = setInterval(() => {
      isSlow.value = true;
      if (run !== forkView.peek() || known !== workerVersion.peek()) runWorker.stop();
    }, SLOW_FRAME);
    await repair()
      .then(() => runWorker.call('frame', frameView.peek()))
      .then(show, fail);
    clearInterval(watchdog);
  }
  batch(() => {
    isBusy.value = false;
    isSlow.value = false;
  });
}

function show(next: Frame): void {
  batch(() => {
    latestFrame.value = next;
    failure.value = next.failure;
    const isBare = toAddress(view.value) === toAddress({ scenario: next.scenario });
    const opening = isBare ? next.opening : {};
    if (Object.keys(opening).length > 0) update(opening);
    if (next.failure || opening.time !== undefined) playing.value = false;
  });
}

export function showProblem(error: unknown): void {
  failure.value = error;
}

function fail(error: unknown): void {
  if (error instanceof Stopped) return;
  showProblem(error);
  latestFrame.value = undefined;
}

effect(() => {
  void [frameView.value, workerVersion.value];
  if (!isBusy.peek()) queueMicrotask(() => isBusy.peek() || catchUp());
});

export function seek(to: number): void {
  update({ time: String(clamp(Number(to.toPrecision(12)), 0, until.peek())) });
}

effect(() => {
  if (!playing.value) return;
  let last = performance.now();
  let request = requestAnimationFrame(function tick(now) {
    request = requestAnimationFrame(tick);
    if (isBusy.peek() || now - last < SHORTEST_FRAME) return;
    const share = (speed.peek() * Math.min(now - last, LONGEST_FRAME)) / (1000 * SECONDS_FOR_A_RUN);
    last = now;
    // The clock shows the exact time, so playback keeps to round ones.
    const grain = 10 ** Math.floor(Math.log10(until.peek() / 1000));
    const next = grain * (Math.round(time.peek() / grain) + Math.max(1, Math.round((share * until.peek()) / grain)));
    if (frame.peek() && !problem.peek()) seek(next || 0);
    if (frame.peek()?.time === until.peek() && time.peek() === until.peek()) playing.value = false;
  });
  return () => cancelAnimationFrame(request);
});

/** At the end, or after a failure, it starts again: from the fork, if there is one. */
export function togglePlaying(): void {
  if (!playing.value && (time.value >= until.value || problem.value))
    seek(forkTime.value < until.value ? forkTime.value : 0);
  playing.value = !playing.value;
}

/** Moves to the next or the previous whole step. */
export function step(direction: 1 | -1): void {
  const size = stepSize.value;
  const round = direction > 0 ? Math.floor(time.value / size + 1e-6) : Math.ceil(time.value / size - 1e-6);
  playing.value = false;
  seek((round + direction) * size);
}

/** Ends a run that is taking too long. */
export function stop(): void {
  playing.value = false;
  for (const remote of [queryWorker, runWorker])
    remote.stop(new Error('The run was stopped. Change a parameter or the time to try again.'));
}

/** A change to the other future shows only after the fork, so a run that is waiting there goes on. */
export function playFromFork(): void {
  if (time.value <= forkTime.value) playing.value = true;
}
