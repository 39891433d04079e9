import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../folder.ts';

const markdownIn = (folder: string, recursive = true) =>
  readdirSync(join(ROOT, folder), { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name))
    .sort();

export const PAGES = [...markdownIn('.', false), ...markdownIn('docs'), ...markdownIn('scenarios')];

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');

const FENCED = /^( *)```(.*)\n([\s\S]*?)^ *```$/gm;
const NOT_CODE = ['text', 'json', 'csv'];

export type Step = { file: string; source: string } | { command: string; status: number };

/** What a reader would save and type, in order. A block of a kind that cannot be run is an error. */
export const stepsOf = (markdown: string): Step[] =>
  [...markdown.matchAll(FENCED)].flatMap(([, , language, body], index): Step[] => {
    if (NOT_CODE.includes(language)) return [];
    if (language === 'ts')
      return [{ file: /^ *\/\/ (\S+\.ts)\n/.exec(body)?.[1] ?? `sample-${index}.ts`, source: body }];
    if (language === 'python')
      return [{ file: /^# (\S+\.py)\n/.exec(body)?.[1] ?? `sample-${index}.py`, source: body }];
    if (language !== 'sh') throw new Error(`Mark this block as ts, python, sh or ${NOT_CODE.join(', ')}:\n${body}`);
    return body
      .replaceAll('\\\n', '')
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith('#'))
      .map((command) => ({ command, status: Number(/ # exits with (\d)/.exec(command)?.[1] ?? 0) }));
  });

const proseOf = (markdown: string) => markdown.replace(FENCED, '');

/** As GitHub makes them. */
const anchorsOf = (markdown: string) =>
  [...proseOf(markdown).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

/** The relative links and images that lead to no file, or to no heading in it. */
export function brokenLinks(page: string, markdown = readPage(page)): string[] {
  const links = proseOf(markdown)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/(?:\]\(|^\[.+\]: |(?:src|srcset|href)=")([^\s)"]+)/gm);
  return [...links]
    .map(([, link]) => link)
    .filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [file, anchor] = decodeURI(link).split('#');
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(readPage(target)).includes(anchor));
    });
}
