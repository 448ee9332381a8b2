/** What each provider expects. The others expect no key at all. */
export const KEYS = {
  gemini: 'test-key-123',
  openai: 'test-key-456',
  azure: 'test-key-789',
  vertex: 'test-token-012',
};

export const PROJECT = 'test-project';

export function expect(condition, message) {
  if (!condition) throw new Error(message);
}

/** Throws if the object has a field that is not among these, which are separated by spaces. */
export function allowOnly(object, fields) {
  const unknown = Object.keys(object ?? {}).find((key) => !fields.split(' ').includes(key));
  expect(unknown === undefined, `unknown field "${unknown}"`);
}

/** Says whether one more call fits a limit on the calls in any one second. */
export function quotaGate(quota = Infinity) {
  const times = [];
  return (now = performance.now()) => {
    while (times[0] <= now - 1000) times.shift();
    return times.length < quota && times.push(now) > 0;
  };
}

/** The first value that a JSON Schema allows. */
export function sampleOf(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'string') return 'Because.';
  if (schema.type !== 'object') return schema.minimum ?? 1;
  return Object.fromEntries(
    Object.entries(schema.properties).map(([name, property]) => [name, sampleOf(property)]),
  );
}
