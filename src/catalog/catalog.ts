import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const EXTENSION = '.metric.md';

// The build copies the folder beside the bundles, so one relative URL serves both.
const folder = fileURLToPath(new URL('./metrics/', import.meta.url));

let names: string[] | undefined;

/** In alphabetical order. */
export function predefinedNames(): string[] {
  names ??= readdirSync(folder)
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => file.slice(0, -EXTENSION.length))
    .sort();
  return [...names];
}

export const predefinedPath = (name: string): string => join(folder, name + EXTENSION);

/** The metric file's text, or `undefined` when no predefined metric has that name. */
export function predefinedText(name: string): string | undefined {
  return predefinedNames().includes(name) ? readFileSync(predefinedPath(name), 'utf8') : undefined;
}
