export const SVG = 'http://www.w3.org/2000/svg';

export type Attributes = Record<string, string | number>;

export function withAttributes<Target extends Element>(element: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
