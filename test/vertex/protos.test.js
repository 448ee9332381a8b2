import assert from 'node:assert/strict';
import { checkRequest } from '../support/stand-in-vertex-protos.js';

const PARENT = '/v1beta1/projects/p/locations/l';
const instance = { prediction: 'a', source: 'b' };
const comet = (metricSpec) => ({ cometInput: { metricSpec, instance } });
const dataset = (changes) => ({
  dataset: { gcsSource: { uris: ['gs://b/o'] } },
  metrics: [{ bleuSpec: {} }],
  outputConfig: { gcsDestination: { outputUriPrefix: 'gs://b' } },
  ...changes,
});

describe("the stand-in's check against Google's protos", () => {
  it('takes enums by name or by number', () => {
    for (const version of ['COMET_22_SRC_REF', 2]) {
      const reply = checkRequest('POST', `${PARENT}:evaluateInstances`, comet({ version }));
      assert.equal(reply.name, 'EvaluateInstancesResponse');
    }
  });

  for (const [path, body, message] of [
    [':evaluateInstances', comet({ version: 2, language: 'de' }), /unknown field .*\.language/],
    [':evaluateInstances', comet({ version: 'COMET_23' }), /has no value "COMET_23"/],
    [':evaluateInstances', comet({}), /version is required/],
    [':evaluateDataset', dataset({ dataset: { gcsSource: { uris: 'gs://b/o' } } }), /not a list/],
    [':evaluateDataset', dataset({ metrics: [{ bleuSpec: {}, rougeSpec: {} }] }), /twice/],
    [':evaluateDataset', dataset({ autoraterConfig: { samplingCount: 1.5 } }), /int32/],
    ['/evaluateDataset', dataset(), /no such method/],
    ['/tuningJobs', { supervisedTuningSpec: { epochs: 1 } }, /unknown field/],
  ]) {
    it(`refuses ${path} for ${message}`, () => {
      assert.throws(() => checkRequest('POST', PARENT + path, body), message);
    });
  }
});
