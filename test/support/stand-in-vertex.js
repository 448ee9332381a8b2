// Vertex AI's evaluation, tuning and metadata services, as routes for the stand-in. Requests and
// replies alike are checked against Google's protos.
import { parseJsonl } from './scratch.js';
import { expect, KEYS } from './stand-in-parts.js';
import { checkMessage, checkRequest, messageType } from './stand-in-vertex-protos.js';
import { storageRoutes } from './stand-in-vertex-storage.js';

const PARENT = '(projects/[^/]+/locations/[^/:]+)';
const STORE = `/v1(?:beta1)?/(projects/[^/]+/locations/[^/]+/metadataStores`;
const SHARD = 2;

const defaultResult = ({ metric }) =>
  ({
    pointwiseMetric: { score: 1, explanation: 'Because.' },
    pairwiseMetric: { pairwiseChoice: 'CANDIDATE', explanation: 'Because.' },
  })[metric] ?? { score: 1 };

const variablesIn = ({ metricPromptTemplate }) =>
  metricPromptTemplate?.match(/(?<=\{)[_a-zA-Z]\w*(?=\})/g);

/**
 * Pass its `routes` to `startStandIn`.
 *
 * - `result({ metric, spec, instance, autorater })` scores one instance: `{ score, explanation }`
 *   or `{ pairwiseChoice, explanation }`. `metric` is as in `cometInput`, without `Input`. In a
 *   dataset's results, null leaves the row out and `{}` gives it no verdict.
 * - `fault({ method, path, body })` may answer any request first, as in `{ status: 429 }`.
 * - `failure(body)` may give the `{ code, message }` with which an operation or a tuning job ends.
 * - `polls`: how often a job is seen running before it ends.
 * - `anonymous`: no token is needed. `buckets`, `pageSize` and `keepAtMost` are Cloud Storage's.
 *
 * It gives `calls` (`{ method, path, body }`), `objects` by `gs://` URI, `contexts` by name,
 * `expireToken()`, and `held`, which keeps every job running for as long as it is true.
 */
export function vertexService(options = {}) {
  const { result = defaultResult, fault, failure, polls = 0, anonymous } = options;
  const service = { calls: [], objects: new Map(), contexts: new Map(), held: false };
  const { calls, objects, contexts } = service;
  const jobs = new Map();
  const stores = new Set();
  let isExpired = false;

  function score(metric, spec, instance, autorater) {
    const missing = variablesIn(spec)?.find((name) => !Object.hasOwn(instance, name));
    expect(!missing, `the instance has no "${missing}"`);
    return result({ metric, spec, instance, autorater });
  }

  function evaluateInstances({ body }) {
    const key = Object.keys(body).find((name) => name.endsWith('Input'));
    const metric = key.replace('Input', '');
    const { metricSpec, instance, instances } = body[key];
    const one = (each) => score(metric, metricSpec, each, body.autoraterConfig);
    if (instances)
      return { [`${metric}Results`]: { [`${metric}MetricValues`]: instances.map(one) } };
    const { jsonInstance } = instance;
    return { [`${metric}Result`]: one(jsonInstance ? JSON.parse(jsonInstance) : instance) };
  }

  /** The order of results is not documented, so they come backwards, and in several files. */
  function writeResults({ dataset, metrics, outputConfig, autoraterConfig }, id) {
    const folder = `${outputConfig.gcsDestination.outputUriPrefix}/evaluation_${id}`;
    const lines = parseJsonl(objects.get(dataset.gcsSource.uris[0])).flatMap((instance) => {
      const evaluationResults = metrics.map((each) => {
        const key = Object.keys(each).find((name) => name.endsWith('Spec'));
        const metric = key.replace('Spec', '');
        const value = score(metric, each[key], instance, autoraterConfig);
        return (
          value && { [metric + (metric.endsWith('Metric') ? 'Result' : 'MetricValue')]: value }
        );
      });
      if (evaluationResults.includes(null)) return [];
      // Keys and spacing need not come back as they were sent.
      const reordered = Object.fromEntries(Object.entries(instance).reverse());
      return JSON.stringify({
        jsonInstance: JSON.stringify(reordered, null, 1),
        evaluationResults,
      });
    });
    lines.reverse();
    objects.set(`${folder}/aggregation_results.jsonl`, '{"aggregationMetric":"AVERAGE"}\n');
    objects.set(`${folder}/evaluation_results-1.jsonl`, lines.slice(0, SHARD).join('\n'));
    objects.set(`${folder}/evaluation_results.jsonl`, lines.slice(SHARD).join('\n'));
    const response = { outputInfo: { gcsOutputDirectory: folder } };
    checkMessage(messageType('v1beta1', 'EvaluateDatasetResponse'), response);
    return response;
  }

  /** `running` is what the job shows until `finish` gives its last state. */
  function start(collection, running, finish) {
    const id = jobs.size + 1;
    const name = `${collection}/${id}`;
    let [seen, ended] = [0];
    jobs.set(name, () => {
      if (!service.held && seen++ >= polls) ended ??= finish(id);
      return { name, ...(ended ?? running) };
    });
    return { name, ...running };
  }
  const notFound = (name) => ({ status: 404, message: `${name} is not found.` });
  const poll = ({ match: [, name] }) => jobs.get(name)?.() ?? notFound(name);

  function evaluateDataset({ match, body }) {
    const { uris } = body.dataset.gcsSource;
    expect(uris.length === 1 && objects.has(uris[0]), `no dataset at ${uris}`);
    const judge = body.autoraterConfig?.autoraterModel;
    expect(!judge || judge.includes('/publishers/google/models/gemini'), `${judge} cannot judge`);
    return start(`${match[1]}/operations`, {}, (id) => {
      const error = failure?.(body);
      return { done: true, ...(error ? { error } : { response: writeResults(body, id) }) };
    });
  }

  function tune({ match, body }) {
    const { trainingDatasetUri, validationDatasetUri } = body.supervisedTuningSpec;
    for (const uri of [trainingDatasetUri, validationDatasetUri].filter(Boolean)) {
      for (const example of parseJsonl(objects.get(uri))) {
        checkMessage(messageType('v1beta1', 'GenerateContentRequest'), example, uri, ['model']);
        expect(example.contents.at(-1).role === 'model', 'an example has no answer');
      }
    }
    // Google names what it makes by the project's number.
    const parent = match[1].replace(/(?<=^projects\/)[^/]+/, '123456');
    return start(`${parent}/tuningJobs`, { state: 'JOB_STATE_RUNNING' }, (id) => {
      const error = failure?.(body);
      if (error) return { state: 'JOB_STATE_FAILED', error };
      return {
        state: 'JOB_STATE_SUCCEEDED',
        tunedModel: { endpoint: `${parent}/endpoints/${id}` },
      };
    });
  }

  const parameter = (url, name) => new URL(url, 'http://stand-in').searchParams.get(name);

  function createStore({ match, url }) {
    const name = `${match[1]}/${parameter(url, 'metadataStoreId')}`;
    const type = `type.googleapis.com/google.cloud.aiplatform.${url.split('/')[1]}.MetadataStore`;
    return start(`${name}/operations`, {}, () => {
      stores.add(name);
      return { done: true, response: { '@type': type, name } };
    });
  }

  function createContext({ match: [, store], url, body }) {
    const id = parameter(url, 'contextId');
    expect(/^[a-z0-9][a-z0-9-]{3,120}$/.test(id), `"${id}" cannot be a context's id`);
    const name = `${store}/contexts/${id}`;
    if (!stores.has(store)) return notFound(store);
    if (contexts.has(name)) return { status: 409, message: `${name} already exists.` };
    return contexts.set(name, { ...body, name }).get(name);
  }

  function addChildren({ match: [, parent], body }) {
    for (const child of body.childContexts) contexts.get(child).parentContexts = [parent];
    return contexts.has(parent) ? {} : notFound(parent);
  }

  const described = (method, path, handle) => ({
    method,
    path: new RegExp(`^${path}$`),
    handle(request) {
      const replyType = checkRequest(method, request.url, request.body);
      const reply = handle(request);
      if (!reply.status) checkMessage(replyType, reply);
      return reply;
    },
  });
  const CONTEXT = `${STORE}/[^/]+/contexts/[^/:]+)`;
  const routes = [
    described('POST', `/v1(?:beta1)?/${PARENT}:evaluateInstances`, evaluateInstances),
    described('POST', `/v1beta1/${PARENT}:evaluateDataset`, evaluateDataset),
    described('POST', `/v1beta1/${PARENT}/tuningJobs`, tune),
    described('GET', `/v1beta1/(.+/tuningJobs/\\d+)`, poll),
    described('POST', `${STORE})`, createStore),
    described('GET', `${STORE}/[^/]+)`, ({ match: [, name] }) =>
      stores.has(name) ? { name } : notFound(name),
    ),
    described('POST', `${STORE}/[^/]+)/contexts`, createContext),
    described('GET', CONTEXT, ({ match: [, name] }) => contexts.get(name) ?? notFound(name)),
    described('PATCH', CONTEXT, ({ match: [, name], body }) =>
      contexts.has(name) ? Object.assign(contexts.get(name), body) : notFound(name),
    ),
    described('POST', `${CONTEXT}:addContextChildren`, addChildren),
    { method: 'GET', path: /^\/(?:v1|v1beta1|ui)\/(.+\/operations\/\d+)$/, handle: poll },
    ...storageRoutes(objects, options),
  ].map((route) => ({
    ...route,
    provider: anonymous ? undefined : 'vertex',
    async handle(request) {
      const call = { method: route.method, path: request.match[0], body: request.body };
      calls.push(call);
      if (isExpired) return { status: 401, message: 'The access token has expired.' };
      return (await fault?.(call)) ?? route.handle(request);
    },
  }));

  function renewToken() {
    isExpired = false;
    return { access_token: KEYS.vertex, token_type: 'Bearer', expires_in: 3600 };
  }
  return Object.assign(service, {
    routes: [...routes, { method: 'POST', path: /^\/token$/, handle: renewToken }],
    expireToken: () => void (isExpired = true),
  });
}
