import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { parseArgs } from 'node:util';
import '../test/support/environment.js';

const SUFFIX = '.bench.js';

const { values, positionals } = parseArgs({
  options: { peers: { type: 'boolean' } },
  allowPositionals: true,
});
const known = readdirSync('bench')
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`No benchmark is named ${unknown}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

if (values.peers) process.env.EVALPAD_BENCH_PEERS = '1';
const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${hardware}, ${memory}, ${type()} ${process.arch}, Node ${process.versions.node}`);

for (const name of positionals.length > 0 ? positionals : known) {
  const script = ['--import', 'tsx', `bench/${name}${SUFFIX}`];
  if (spawnSync(process.execPath, script, { stdio: 'inherit' }).status !== 0) {
    console.error(`The ${name} benchmark failed.`);
    process.exitCode = 1;
  }
}
