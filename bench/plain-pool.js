// The floor for judging: the same calls from a bare pool of fetches, with nothing stored or checked.
import { readFileSync } from 'node:fs';

const [address, bodiesFile, concurrency] = process.argv.slice(2);
const bodies = readFileSync(bodiesFile, 'utf8').split('\n').filter(Boolean).values();
const headers = { 'content-type': 'application/json' };

async function work() {
  for (const body of bodies) {
    const response = await fetch(`${address}/chat/completions`, { method: 'POST', headers, body });
    if (!response.ok) throw new Error(await response.text());
    await response.json();
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));
