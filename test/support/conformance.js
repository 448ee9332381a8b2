import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonl } from './scratch.js';

/** Public data with the reference libraries' scores. It is third-party text, so it is not kept here. */
export const conformanceFolder = process.env.EVALPAD_CONFORMANCE_DATA;

export const describeConformance = (title, body) =>
  (conformanceFolder ? describe : describe.skip)(`conformance: ${title}`, body);

export const conformancePath = (name) => join(conformanceFolder, name);

export const conformanceJson = (name) => JSON.parse(readFileSync(conformancePath(name), 'utf8'));

export const conformanceRows = (name) => parseJsonl(readFileSync(conformancePath(name), 'utf8'));
