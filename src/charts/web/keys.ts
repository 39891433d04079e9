import { type Band, isReference, type Trace } from '../chart.ts';
import { pensOf } from '../palette.ts';
import type { Key } from './plot-header.ts';

/** How each layer is drawn, and shown in a legend. */
export function keysOf(layers: readonly (Trace | Band)[]): Key[] {
  const coloured = layers.filter((layer) => layer.meaning || !isReference(layer));
  const pens = pensOf(coloured);
  return layers.map((layer) => ({
    kind: layer.kind,
    label: layer.label ?? '',
    ...(pens[coloured.indexOf(layer)] ?? { colour: 'currentColor' }),
    ...(isReference(layer) && { dashes: '5 4' }),
    ...(layer.kind === 'line' && layer.dashed && { dashes: '2 4' }),
    ...(layer.kind === 'line' && layer.faint && { opacity: 0.35 }),
  }));
}
