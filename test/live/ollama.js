// A real Ollama server on loopback, with two small open models. The first run downloads about
// 400 MB into .cache/live, and takes Ollama from conda-forge unless it is on PATH.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../../.cache/live', import.meta.url));
const COMMON_FILES = [
  'config.json',
  'model.safetensors',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
];
const CHAT_TEMPLATE = `{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

const MODELS = {
  smollm2: {
    repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    files: COMMON_FILES,
    template: CHAT_TEMPLATE,
    // Without the penalty, a model this small repeats itself until it runs out of room.
    parameters: {
      num_thread: 1,
      seed: 1,
      num_ctx: 2048,
      stop: ['<|im_end|>'],
      repeat_penalty: 1.3,
    },
  },
  minilm: {
    repository: 'sentence-transformers/all-MiniLM-L6-v2',
    files: [...COMMON_FILES, 'modules.json', '1_Pooling/config.json'],
    parameters: { num_thread: 1 },
  },
};

export async function startOllama() {
  mkdirSync(folder, { recursive: true });
  const host = `127.0.0.1:${await freePort()}`;
  const installed = join(folder, 'ollama');
  const env = {
    ...process.env,
    PATH: [join(installed, 'bin'), join(installed, 'Library', 'bin'), process.env.PATH].join(
      delimiter,
    ),
    HOME: folder,
    USERPROFILE: folder,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(folder, 'models'),
    OLLAMA_NO_CLOUD: '1',
  };
  if (spawnSync('ollama', ['--help'], { env }).error) {
    const channel = ['--override-channels', '-c', 'conda-forge'];
    execFileSync('micromamba', ['create', '-y', '-p', installed, ...channel, 'ollama=*=cpu*']);
  }

  const log = openSync(join(folder, 'server.log'), 'w');
  const server = spawn('ollama', ['serve'], { env, stdio: ['ignore', log, log] });
  const exited = once(server, 'exit');
  const stop = () => server.kill() && exited;
  try {
    const url = `http://${host}`;
    const present = await modelsOnceUp(url, server);
    for (const [name, model] of Object.entries(MODELS)) {
      if (!present.includes(`${name}:latest`)) await create(url, name, model);
    }
    return { env: { OLLAMA_BASE_URL: `${url}/v1` }, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function modelsOnceUp(url, server) {
  while (server.exitCode === null) {
    const response = await fetch(`${url}/api/tags`).catch(() => sleep(200));
    if (response) return (await response.json()).models.map(({ name }) => name);
  }
  throw new Error(`Ollama did not start: see ${join(folder, 'server.log')}`);
}

/** Through the API, as `ollama create` leaves out the subfolder that an embedding model needs. */
async function create(url, model, { repository, files, template, parameters }) {
  const digests = {};
  for (const file of files) {
    const download = await succeeding(`https://huggingface.co/${repository}/resolve/main/${file}`);
    const body = Buffer.from(await download.arrayBuffer());
    digests[file] = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    await succeeding(`${url}/api/blobs/${digests[file]}`, { method: 'POST', body });
  }
  const request = { model, files: digests, template, parameters, stream: false };
  await succeeding(`${url}/api/create`, { method: 'POST', body: JSON.stringify(request) });
}

async function succeeding(url, init) {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response;
}
