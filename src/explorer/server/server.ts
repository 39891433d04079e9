// The explorer's server. Simulations run in the browser, so it only builds and serves one HTML page (page.ts), which
// holds a payload: the script of the web workers, bundled by esbuild from the library and the user's files
// (worker-bundle.ts). Whenever a file is saved, a new payload goes to the page as a server-sent event (payloads.ts).
// `--export` writes the same page to a file (export.ts).
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { firstValueFrom, type Observable } from 'rxjs';
import { attempt } from '../../node/files.ts';
import type { Payload } from '../payload.ts';

const HOST = '127.0.0.1';
/** Always the same if it is free, so that yesterday's links still work. */
const USUAL_PORT = 4680;
/** Other host names are refused, against DNS rebinding. Any port is accepted, since a tunnel may change it. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff', 'X-Frame-Options': 'DENY' };

interface Site {
  /** Replays the latest payload to each new subscriber. */
  readonly payloads: Observable<Payload>;
  render(payload: Payload): string;
}

async function respond({ payloads, render }: Site, request: IncomingMessage, response: ServerResponse) {
  const begin = (status: number, type: string) =>
    response.writeHead(status, { ...HEADERS, 'Content-Type': `text/${type}; charset=utf-8` });
  const [path] = (request.url ?? '').split('?');
  if (!OWN_HOST.test(request.headers.host ?? '')) return begin(403, 'plain').end(`Open this page at ${HOST}.\n`);
  if (path === '/') return begin(200, 'html').end(render(await firstValueFrom(payloads)));
  if (path !== '/payloads') return begin(404, 'plain').end('Not found.\n');
  begin(200, 'event-stream');
  const subscription = payloads.subscribe((payload) => response.write(`data: ${JSON.stringify(payload)}\n\n`));
  return response.on('close', () => subscription.unsubscribe());
}

const listen = (server: Server, port: number) => once(server.listen(port, HOST), 'listening');

/** Serves the page, and news of changes to it, to this computer alone. It reads no file on request. */
export async function serve(site: Site, port?: number): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => respond(site, request, response));
  await attempt(`listen on port ${port ?? USUAL_PORT}`, () =>
    port === undefined ? listen(server, USUAL_PORT).catch(() => listen(server, 0)) : listen(server, port),
  );
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
