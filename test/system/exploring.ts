import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { env, execute } from '../cli/performative.ts';

/** Only a backstop: every wait is for a condition. */
export const PATIENCE = { timeout: 180_000 };

const command = () => join(inject('project'), 'node_modules/.bin/performative');

/** Runs the installed command to its end. */
export const cli = (args: string, cwd = inject('project')) => execute(command(), args.split(' '), cwd);

/** Starts the installed `explore`, on a free port. */
export async function explore(args = '', cwd = inject('project')) {
  const words = `explore --port 0 --json ${args}`.trim().split(' ');
  const child = spawn(command(), words, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  if (typeof line !== 'string') throw new Error(`explore ${args} ended with status ${line}`);
  const stop = () => {
    child.kill('SIGINT');
    return ended;
  };
  return { url: JSON.parse(line).url, stop };
}

/** The browser that the variable names, or else the first of these programs that is on the path. */
export function findBrowser(variable: string, ...programs: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (path) return path;
  throw new Error(`These tests need a browser: put \`${programs[0]}\` on PATH, or set ${variable} to its path.`);
}

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

/** Serves the built-in scenarios for a file of tests. Returns the URL of an address. */
export function useGallery() {
  let server: Awaited<ReturnType<typeof explore>>;
  beforeAll(async () => {
    server = await explore();
  });
  afterAll(() => server.stop());
  return (address?: string) => server.url + (address ? `#${address}` : '');
}

/** What a command that the page gave prints with `--json`. */
export const json = (command: string) =>
  JSON.parse(cli(`${command.replace(/^(npx )?performative /, '').replaceAll("'", '')} --json`).stdout);

/** Starts one browser for a file of tests. Returns `visit`, whose test fails if the page logs an error or calls out. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findBrowser('CHROMIUM', 'chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    });
  });
  afterAll(() => browser.close());
  return async (url: string, options = {}) => {
    const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
    context.setDefaultTimeout(PATIENCE.timeout);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => /^https?:\/\/(?!127\.0\.0\.1)/.test(request.url()) && faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** Follows a link without loading the page anew. */
export const go = (page: Page, address: string) => page.evaluate((hash) => location.assign(hash), `#${address}`);

/** Whether this much of the top of an element is on the screen, with nothing over it. */
export const isInSight = (element: Locator, pixels = 10) =>
  element.evaluate((shown, depth) => {
    const { left, width, top } = shown.getBoundingClientRect();
    return [4, depth].every((down) => shown.contains(document.elementFromPoint(left + width / 2, top + down)));
  }, pixels);

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Waits until the page shows the run at this time, and is doing nothing more. */
export const reaches = (page: Page, time: number) =>
  page.locator(`main:has([aria-busy=false]) [data-testid=clock]:text-is("${time}")`).waitFor();

/** The latest value of a series, in each future. */
export const latest = (page: Page, series: string) =>
  page
    .locator(`data[data-series=${JSON.stringify(series)}]`)
    .evaluateAll((items) => items.map((item) => Number(item.getAttribute('value'))));

export async function enter(page: Page, name: string, text: string) {
  await page.getByRole('textbox', { name, exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

export async function copied(page: Page, name: string) {
  await button(page, name).click();
  await button(page, 'Dismiss').click();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function downloaded(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}
