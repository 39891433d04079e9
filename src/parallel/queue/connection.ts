import { isIP } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { InputError, messageOf } from '../../kernel/errors.ts';

const CONNECT_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 500;

interface Connection {
  bullmq: typeof import('bullmq');
  redis: Redis;
  /** Names the server, without its credentials. */
  place: string;
  /** An error's message, without the password. */
  explain(error: unknown): string;
}

async function loadLibraries() {
  try {
    return { bullmq: await import('bullmq'), Redis: (await import('ioredis')).Redis };
  } catch (cause) {
    if (!/MODULE_NOT_FOUND/.test((cause as NodeJS.ErrnoException).code ?? '')) throw cause;
    throw new InputError('--queue needs two more packages. Install them with `npm install bullmq ioredis`.');
  }
}

/** The text is never repeated in a message: a password could be anywhere in a malformed one. */
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isRedis = url && /^rediss?:$/.test(url.protocol) && url.hostname !== '';
  if (isRedis && /^(\/\d*)?$/.test(url.pathname + url.search + url.hash) && !/%(?![\da-f]{2})/i.test(text)) return url;
  throw new InputError(
    '--queue takes a URL such as redis://localhost:6379 or rediss://user:password@host:6379/0. ' +
      'In a password, write / as %2F, # as %23, ? as %3F and % as %25.',
  );
}

/** Connects to Redis, or fails within seconds. Once connected, the client reconnects for as long as it takes. */
export async function connect(text: string): Promise<Connection> {
  const url = parseUrl(text);
  const password = decodeURIComponent(url.password) || process.env.PERFORMATIVE_QUEUE_PASSWORD;
  const { bullmq, Redis } = await loadLibraries();
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const redis = new Redis({
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username) || undefined,
    password,
    // Hosted servers are often routed by name, which ioredis does not send by itself. TLS allows no address there.
    tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MILLISECONDS,
    disconnectTimeout: 0,
  });
  const place = `Redis at ${url.host}`;
  // A server that does not know a command quotes its arguments.
  const explain = (error: unknown) => {
    const message = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    return password ? message.replaceAll(password, '***') : message;
  };
  const problem = await Promise.race([
    new Promise<string | undefined>((resolve) => {
      redis.once('ready', () => resolve(undefined));
      redis.on('error', (error) => resolve(explain(error)));
    }),
    pause(CONNECT_MILLISECONDS, 'no answer', { ref: false }),
  ]);
  if (problem === undefined) return { bullmq, redis, place, explain };
  redis.disconnect();
  throw new InputError(`Cannot use ${place}: ${problem.replace(/\.$/, '')}. Check the URL, and that it is running.`);
}
