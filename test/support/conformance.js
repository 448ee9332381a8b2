import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Public data with the reference libraries' scores. It is third-party text, so it is not kept here. */
export const conformanceFolder = process.env.EVALPAD_CONFORMANCE_DATA;

export const describeConformance = (title, body) =>
  (conformanceFolder ? describe : describe.skip)(`conformance: ${title}`, body);

export const conformancePath = (name) => join(conformanceFolder, name);

export const conformanceJson = (name) => JSON.parse(readFileSync(conformancePath(name), 'utf8'));

export const conformanceRows = (name) =>
  readFileSync(conformancePath(name), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
