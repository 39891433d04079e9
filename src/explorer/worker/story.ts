// A scenario's story, parsed from Markdown into elements that the page builds itself. No HTML is ever parsed, so a
// story's text stays text.

import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { Guide } from '../../scenario/guide/guide.ts';
import { paramTerm, readable, seriesTerm } from '../../scenario/guide/names.ts';
import type { Scenario } from '../../scenario/scenario.ts';

export type Prose = string | { readonly tag: string; readonly href?: string; readonly children: readonly Prose[] };

const readmes = new Map<string, string>();

/** By the names of built-in scenarios. */
export function addReadmes(texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) readmes.set(name, text);
}

const FOR_THE_TERMINAL = /`(--|performative )|^\*\*Your own data/;
/** Such as `pollSize`, `learner.data=all` or `noise=0`, but not a file. */
const NAME_OR_SETTING = /^[a-z][\w-]*(\.(?!ts$)\w+)*(=[\w.-]+)?$/;

/** A README without its title and question, which head the page, and without what it says of commands. */
function excerptOf(readme: string, question: string): Token[] {
  const blocks = Lexer.lex(readme).filter(({ type }) => type !== 'space');
  let section = '';
  return blocks.filter((block, at) => {
    if (block.type === 'heading') section = block.text;
    const isCommands = block.type === 'code' || (blocks[at + 1]?.type === 'code' && block.raw.trim().endsWith(':'));
    const isOnPage = at === 0 || block.raw.trim().replaceAll('\n', ' ') === question;
    return !(isOnPage || isCommands || section === 'Try' || FOR_THE_TERMINAL.test(block.raw));
  });
}

/** `nameOf` gives the words for a piece of inline code, if it is a name. */
function proseOf(tokens: readonly Token[], nameOf: (code: string) => string | undefined): Prose[] {
  const element = (tag: string, inner: readonly Token[]) => ({ tag, children: proseOf(inner, nameOf) });
  const row = (tag: string, cells: Tokens.TableCell[]) => ({
    tag: 'tr',
    children: cells.map((cell) => element(tag, cell.tokens)),
  });
  return (tokens as MarkedToken[]).flatMap((token): Prose | Prose[] => {
    switch (token.type) {
      case 'heading':
        return element('h2', token.tokens);
      case 'paragraph':
        return element('p', token.tokens);
      case 'blockquote':
      case 'strong':
      case 'em':
      case 'del':
        return element(token.type, token.tokens);
      case 'list':
        return { tag: token.ordered ? 'ol' : 'ul', children: token.items.map((item) => element('li', item.tokens)) };
      case 'table':
        return { tag: 'table', children: [row('th', token.header), ...token.rows.map((cells) => row('td', cells))] };
      case 'link':
        // A relative link leads nowhere from the page, and any other scheme may run code.
        if (!/^https?:\/\//.test(token.href)) return proseOf(token.tokens, nameOf);
        return { ...element('a', token.tokens), href: token.href };
      case 'codespan': {
        const name = nameOf(token.text);
        return { tag: name ? 'i' : 'code', children: [name ?? token.text] };
      }
      case 'code':
        return { tag: 'pre', children: [token.text] };
      case 'br':
      case 'hr':
        return { tag: token.type, children: [] };
      case 'text':
        return token.tokens ? proseOf(token.tokens, nameOf) : token.text;
      default:
        return 'text' in token ? token.text : [];
    }
  });
}

/** Names in code are given as the rest of the page gives them. */
export function storyOf({ name, about, params }: Scenario, guide: Guide): Prose[] {
  const readme = readmes.get(name);
  const nameOf = (code: string) => {
    if (Object.hasOwn(params, code)) return paramTerm(guide, code).label;
    if (Object.hasOwn(guide.series ?? {}, code)) return seriesTerm(guide, code).label;
    return readme && NAME_OR_SETTING.test(code) ? readable(code).replace('=', ' = ') : undefined;
  };
  return proseOf(readme ? excerptOf(readme, about) : Lexer.lex(guide.story ?? ''), nameOf);
}
