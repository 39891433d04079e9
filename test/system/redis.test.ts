import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createSecureContext, createServer } from 'node:tls';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';
import { read, scenarioWith } from '../sweep/helpers.ts';
import { succeed } from './install.ts';
import { background, journalOf, launch, startRedis, succeeds, until } from './sweeping.ts';

test('a sweep whose results outgrow Redis finishes, even after a killed one has filled it', async () => {
  const long = `world.record('long', world.every(0.0004).pipe(map(() => Math.sqrt(world.now))));`;
  const folder = folderWith({ 'mine.ts': scenarioWith('').replace('let extra', `${long} let extra`) });
  const { url } = await startRedis();
  const client = new Redis(url);
  onTestFinished(() => client.disconnect());
  await client.config('SET', 'maxmemory', '3mb');
  const isRefusing = async () => /errorstat_OOM/.test(await client.info('errorstats'));
  const startSweep = (seed: number) =>
    launch(`sweep mine.ts --vary x=0:1:40 --seed ${seed} --series --queue ${url} --out ${seed}`, folder);

  const killed = startSweep(1);
  await killed.says('Waiting for a worker');
  await killed.kill();
  launch(`worker mine.ts --queue ${url} --workers 1`, folder);
  await until(isRefusing);
  await succeeds(startSweep(2));

  expect(journalOf(folder, '2')).toHaveLength(40);
  const sizes = await Promise.all((await client.keys('*')).map((key) => client.memory('USAGE', key)));
  expect(sizes.reduce((sum, size) => sum + size, 0)).toBeLessThan(300_000);
});

test('a sweep and a worker reach Redis through a TLS front that routes by name', async () => {
  const [folder, redis] = [folderWith(), await startRedis()];
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost';
  succeed(folder, 'openssl', ...request.split(' '), '-addext', 'subjectAltName=DNS:localhost');
  const context = createSecureContext({ key: read(folder, 'key.pem'), cert: read(folder, 'cert.pem') });
  // It has no certificate for a client that gives no name.
  const front = createServer({ SNICallback: (name, use) => use(null, name === 'localhost' ? context : undefined) });
  front.on('secureConnection', (outer) => {
    const inner = connect(redis.port, '127.0.0.1').on('error', () => outer.destroy());
    outer.on('error', () => inner.destroy());
    outer.pipe(inner).pipe(outer);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  const url = redis.url.replace('redis:', 'rediss:').replace(/@.*/, `@localhost:${front.address().port}`);
  const sweep = `sweep election --set voters=50 --until 2 --vary pull=0,1 --queue ${url} --out out`;
  const trusted = `NODE_EXTRA_CA_CERTS=${join(folder, 'cert.pem')}`;
  const trusting = (args: string) => background('env', [trusted, process.execPath, MAIN, ...args.split(' ')], folder);

  expect(await launch(sweep, folder).ended).toEqual({ status: 2, output: expect.stringMatching(/self.signed/) });
  trusting(`worker election --queue ${url} --workers 1`);
  await succeeds(trusting(sweep));
  expect(journalOf(folder, 'out')).toHaveLength(2);
});
