import { clamp } from '../../../../math/bounds.ts';
import type { Dots } from '../../../worker/agents/dots.ts';
import { type Arrangement, arrange } from './arrange.ts';
import { colouringOf } from './dot-colours.ts';

/** In milliseconds: how long a dot takes to reach its new place. */
const GLIDE = 220;
const FONT = '12px system-ui, sans-serif';
const CHARACTER_WIDTH = 7;
/** In pixels: how far from a dot a click may land. */
const REACH = 24;

type Place = [x: number, y: number];

interface Scene {
  readonly dots: Dots;
  readonly followed: number | undefined;
  readonly width: number;
  readonly height: number;
}

/** Draws a population on a canvas. Each agent glides from where it was, so that the eye can follow it. */
export class Swarm {
  /** Where each agent is drawn now, by id. */
  private places = new Map<number, Place>();
  private request = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  show(scene: Scene): void {
    const { dots, width, height } = scene;
    const { across, up, rulers } = arrange(dots, width);
    const longest = Math.max(3, ...(rulers?.y.ticks.map(({ text }) => text.length) ?? []));
    const [left, right, top, bottom] = rulers
      ? [Math.min(width / 3, 16 + CHARACTER_WIDTH * longest), width - 18, 28, height - 42]
      : [10, width - 10, 10, height - 10];
    const project = (x: number, y: number): Place => [left + x * (right - left), bottom + y * (top - bottom)];
    const [origins, targets] = [this.places, across.map((x, index) => project(x, up[index]))];
    const { colourOf } = colouringOf(dots);
    const isStill = matchMedia('(prefers-reduced-motion)').matches;
    const start = performance.now();

    const paint = () => {
      const remaining = isStill ? 0 : Math.max(0, 1 - (performance.now() - start + 16) / GLIDE) ** 2;
      this.places = new Map();
      dots.ids.forEach((id, index) => {
        const [x, y] = targets[index];
        const [fromX, fromY] = origins.get(id) ?? targets[index];
        if (Number.isFinite(x + y)) this.places.set(id, [x + remaining * (fromX - x), y + remaining * (fromY - y)]);
      });
      const pen = this.clear(width, height);
      if (pen && rulers) drawRulers(pen, rulers, project);
      if (pen) this.drawAgents(pen, scene, colourOf);
      if (remaining > 0) this.request = requestAnimationFrame(paint);
    };
    cancelAnimationFrame(this.request);
    paint();
  }

  /** The id of the agent drawn nearest to a point, if any is near. */
  agentAt(x: number, y: number): number | undefined {
    let [nearest, least]: [number | undefined, number] = [undefined, REACH];
    for (const [id, place] of this.places) {
      const distance = Math.hypot(place[0] - x, place[1] - y);
      if (distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  }

  /** A pen in the colour of the page's text. */
  private clear(width: number, height: number): CanvasRenderingContext2D | null {
    const { canvas } = this;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext('2d');
    const { color } = getComputedStyle(canvas);
    pen?.scale(devicePixelRatio, devicePixelRatio);
    return pen && Object.assign(pen, { font: FONT, fillStyle: color, strokeStyle: color });
  }

  private drawAgents(
    pen: CanvasRenderingContext2D,
    { dots, followed, width }: Scene,
    colourOf: (index: number) => string,
  ) {
    pen.globalAlpha = 0.15;
    pen.beginPath();
    for (const link of dots.links) {
      const [from, to] = link.map((id) => this.places.get(id));
      if (!from || !to) continue;
      pen.moveTo(...from);
      pen.lineTo(...to);
    }
    pen.stroke();

    const radius = clamp(width / 6 / Math.sqrt(dots.ids.length), 1.6, 6);
    pen.globalAlpha = 0.85;
    dots.ids.forEach((id, index) => {
      const place = this.places.get(id);
      if (!place) return;
      pen.fillStyle = colourOf(index);
      pen.beginPath();
      pen.arc(...place, radius, 0, 2 * Math.PI);
      pen.fill();
    });

    const ringed = this.places.get(followed ?? -1);
    if (!ringed) return;
    Object.assign(pen, { globalAlpha: 1, lineWidth: 2 }).beginPath();
    pen.arc(...ringed, radius + 5, 0, 2 * Math.PI);
    pen.stroke();
  }
}

function drawRulers(
  pen: CanvasRenderingContext2D,
  { x, y }: NonNullable<Arrangement['rulers']>,
  project: (x: number, y: number) => Place,
): void {
  const [[left, bottom], [right]] = [project(0, 0), project(1, 1)];
  pen.textBaseline = 'middle';
  pen.fillText(y.label, 3, 8);
  pen.textAlign = 'right';
  for (const { at, text } of y.ticks) {
    const [, level] = project(0, at);
    pen.globalAlpha = 0.1;
    pen.fillRect(left, level, right - left, 1);
    pen.globalAlpha = 1;
    pen.fillText(text, left - 9, level, left - 9);
  }
  pen.textAlign = 'center';
  pen.fillText(x.label, (left + right) / 2, bottom + 34);
  for (const { at, text } of x.ticks) {
    const [place] = project(at, 0);
    pen.fillRect(place, bottom, 1, 6);
    pen.fillText(text, place, bottom + 16, (right - left) / x.ticks.length);
  }
}
