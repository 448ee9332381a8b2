// Holds requests to Google's own protos. The protobuf libraries let unknown fields and bad enum
// names through, so the descriptors are walked here.
import { createRequire } from 'node:module';
import { expect } from './stand-in-parts.js';

const SERVICES = ['EvaluationService', 'GenAiTuningService', 'MetadataService'];
const FREE_FORM = /^\.google\.protobuf\.(Struct|Value|Any|Timestamp|Duration|FieldMask)$/;

let root;
function protos() {
  const require = createRequire(import.meta.url);
  return (root ??= require('protobufjs').Root.fromJSON(
    require('@google-cloud/aiplatform/build/protos/protos.json'),
  ));
}

export const messageType = (version, name) =>
  protos().lookupType(`google.cloud.aiplatform.${version}.${name}`);

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function checkValue({ type, resolvedType }, value, path) {
  if (resolvedType?.values) {
    const known = Object.entries(resolvedType.values).flat();
    return expect(known.includes(value), `${path} has no value ${JSON.stringify(value)}`);
  }
  if (resolvedType) return checkMessage(resolvedType, value, path);
  const fits = {
    string: typeof value === 'string',
    bytes: typeof value === 'string',
    bool: typeof value === 'boolean',
    float: Number.isFinite(value),
    double: Number.isFinite(value),
  };
  expect(fits[type] ?? /^-?\d+$/.test(value), `${path} is not of type ${type}`);
}

/** Throws unless the JSON is this message. `inPath` names fields that the address supplies. */
export function checkMessage(type, json, path = type.name, inPath = []) {
  if (FREE_FORM.test(type.fullName)) return;
  expect(isObject(json), `${path} is not an object`);
  for (const [name, value] of Object.entries(json)) {
    expect(Object.hasOwn(type.fields, name), `unknown field ${path}.${name}`);
    const field = type.fields[name].resolve();
    if (field.repeated) expect(Array.isArray(value), `${path}.${name} is not a list`);
    if (field.map) expect(isObject(value), `${path}.${name} is not a map`);
    for (const item of field.repeated || field.map ? Object.values(value) : [value]) {
      checkValue(field, item, `${path}.${name}`);
    }
  }
  for (const { name, oneof } of type.oneofsArray) {
    expect(oneof.filter((field) => field in json).length < 2, `${path} sets ${name} twice`);
  }
  for (const { name, options, type: kind, repeated } of type.fieldsArray) {
    // Protobuf leaves out an empty list or a false, which therefore cannot be told from none.
    if (options?.['(google.api.field_behavior)'] !== 'REQUIRED' || repeated || kind === 'bool') {
      continue;
    }
    expect(name in json || inPath.includes(name), `${path}.${name} is required`);
  }
}

/** Finds the method that Google serves at this address, checks the body, and gives its reply's type. */
export function checkRequest(verb, url, body) {
  const { pathname, searchParams } = new URL(url, 'http://stand-in');
  const version = pathname.split('/')[1];
  const methods = SERVICES.flatMap(
    (name) => protos().lookupService(`google.cloud.aiplatform.${version}.${name}`).methodsArray,
  );
  for (const method of methods) {
    const template = method.options[`(google.api.http).${verb.toLowerCase()}`] ?? '';
    const pattern = template.replace(/\{[\w.]+=(.*?)\}/, '$1').replaceAll('*', '[^/:]+');
    if (!new RegExp(`^${pattern}$`).test(pathname)) continue;
    const { resolvedRequestType: request, resolvedResponseType } = (method.resolve(), method);
    for (const name of searchParams.keys()) {
      expect(name === '$alt' || name in request.fields, `unknown parameter ${name}`);
    }
    const part = method.options['(google.api.http).body'];
    const inPath = [/\{(\w+)/.exec(template)[1]];
    const bodyField = part?.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    if (part === '*') checkMessage(request, body, request.name, inPath);
    else if (part) checkMessage(request.fields[bodyField].resolve().resolvedType, body);
    else expect(!body, 'this method takes no body');
    return resolvedResponseType;
  }
  throw new Error('the protos have no such method');
}
