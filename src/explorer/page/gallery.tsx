import { type Chart, extent } from '../../charts/chart.ts';
import { pensOf } from '../../charts/palette.ts';
import { toAddress } from '../view.ts';
import type { Output } from './state/remote.ts';
import { payload } from './state/state.ts';
import { useWork } from './state/use-work.ts';
import { stepsOfTour } from './tour.tsx';

/** The simplest loops come first. */
const FIRST_THEMES = ['forecasts', 'retraining'];

interface Shelf {
  readonly scenarios: Output<'list'>;
  readonly sketches: ReadonlyMap<string, Chart | undefined>;
}

export function Gallery() {
  const { themes, failure } = payload.value;
  const themeOf = (id: string) => (Object.hasOwn(themes, id) ? themes[id] : 'your scenarios');
  const shelfOf = (id: string) => `${[...FIRST_THEMES, themeOf(id)].indexOf(themeOf(id))} ${themeOf(id)}`;
  const { output, error } = useWork<Shelf>(async ({ spawn, report }) => {
    const remote = spawn();
    const all = await remote.call('list', undefined);
    const shelf = { scenarios: all.sort((a, b) => shelfOf(a.id).localeCompare(shelfOf(b.id))), sketches: new Map() };
    for (const { id } of shelf.scenarios) {
      report(id, shelf);
      shelf.sketches.set(id, await remote.call('sketch', { scenario: id }));
    }
    return shelf;
  }, []);
  const { scenarios = [], sketches } = output ?? {};
  const steps = stepsOfTour();
  const problem = failure ?? (output ? undefined : error);
  return (
    <main class="gallery">
      <h1>performative</h1>
      <p class="lead">What happens when a deployed model changes the people it predicts? Pick a question, and watch.</p>
      {problem && (
        <div class="problem" role="alert">
          <pre>{problem}</pre>
        </div>
      )}
      {steps.length > 0 && (
        <section>
          <h2>Start here</h2>
          <ol class="tour" aria-label="Guided path">
            {steps.map(({ title, lesson, view }) => (
              <li key={title}>
                <a class="card" href={toAddress(view)}>
                  <h3>{title}</h3>
                  <p>{lesson}</p>
                </a>
              </li>
            ))}
          </ol>
        </section>
      )}
      {[...new Set(scenarios.map(({ id }) => themeOf(id)))].map((theme) => (
        <section key={theme}>
          <h2>{theme.replaceAll('-', ' ')}</h2>
          <div class="shelf">
            {scenarios
              .filter(({ id }) => themeOf(id) === theme)
              .map(({ id, about }) => (
                <a key={id} class="card" href={toAddress({ scenario: id })}>
                  <h3>{id}</h3>
                  <p>{about}</p>
                  <Sketch chart={sketches?.get(id)} />
                </a>
              ))}
          </div>
        </section>
      ))}
    </main>
  );
}

function Sketch({ chart }: { chart?: Chart }) {
  const lines = chart?.layers.flatMap((layer) => (layer.kind === 'line' ? [layer] : [])) ?? [];
  const [[first, last], [low, high]] = [lines.flatMap(({ x }) => x), lines.flatMap(({ y }) => y)].map(extent);
  const pens = pensOf(lines);
  const point = (x: number, y: number) =>
    Number.isFinite(y) ? [`${(x - first) / (last - first)},${high > low ? (high - y) / (high - low) : 0.5}`] : [];
  return (
    <svg class="sketch" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      {lines.map(({ x, y, label }, index) => (
        <polyline
          key={label}
          stroke={pens[index].colour}
          points={x.flatMap((time, at) => point(time, y[at])).join(' ')}
        />
      ))}
    </svg>
  );
}
