import { emptyUsage, ModelClient } from '../../src/core/models/client.js';
import { directTransport } from '../../src/core/models/direct-transport.js';
import { ReplyCache } from '../../src/core/store/reply-cache.js';
import { scratchFolder } from '../support/scratch.js';
import { startStandIn } from '../support/stand-in.js';

const closing = [];

/** Closes, after each test of the suite, whatever this module opened. */
export function closeAfterEach() {
  afterEach(async () => {
    await Promise.all(closing.splice(0).map((each) => each.close()));
  });
}

export function closedLater(resource) {
  closing.push(resource);
  return resource;
}

export const standIn = async (options) => closedLater(await startStandIn(options));

export const ask = (model, text = 'Hello', more = {}) => ({
  model,
  messages: [{ role: 'user', text }],
  config: {},
  ...more,
});

/** One run's client, with `generate` and `embed` counting into its `usage`. */
export async function clientFor(env, { folder = scratchFolder(), transport, ...options } = {}) {
  const cache = closedLater(await ReplyCache.open(folder));
  const client = new ModelClient({
    transport: { ...directTransport(env), ...transport },
    cache,
    ...options,
  });
  const usage = emptyUsage();
  return {
    client,
    folder,
    usage,
    generate: (request, more) => client.generate(request, { usage, ...more }),
    embed: (model, text) => client.embed(model, text, { usage }),
  };
}

/** The one problem with which a promise rejects. */
export const problemOf = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`It gave ${JSON.stringify(result)}`)),
    (error) => error.problems?.[0] ?? Promise.reject(error),
  );
