import { printable } from '../../charts/text.ts';
import type { Presentation } from '../../charts/web/page.ts';

/** These load Plot and linkedom only when they are called. Control characters would make an SVG file unreadable. */
export async function toHtml(presentation: Presentation): Promise<string> {
  const [{ pageOf }, document] = await Promise.all([import('../../charts/web/page.ts'), emptyDocument('text/html')]);
  return printable(pageOf(presentation, document));
}

export async function toSvg(presentation: Presentation): Promise<string> {
  const [{ svgOf }, document] = await Promise.all([
    import('../../charts/web/panels.ts'),
    emptyDocument('image/svg+xml'),
  ]);
  return printable(svgOf(presentation, document));
}

async function emptyDocument(type: 'text/html' | 'image/svg+xml'): Promise<Document> {
  const { DOMParser } = await import('linkedom');
  return new DOMParser().parseFromString(
    type === 'text/html' ? '<html></html>' : '<svg></svg>',
    type,
  ) as unknown as Document;
}
