// What the schemas say about the key at a path, for completion and hover.
import * as z from 'zod';
import type { DefinitionFile, KeyPath } from '../../core/files/definition-file.js';
import { fileKind } from '../../core/files/kinds.js';
import { entrySchemas, fileSchemas } from '../../core/files/schemas.js';
import { builtinMetrics } from '../../core/scoring/builtins.js';

export type KeySchema = z.core.JSONSchema.JSONSchema;

const converted = new Map<z.ZodType, KeySchema>();

function asJson(schema: z.ZodType): KeySchema {
  if (!converted.has(schema)) converted.set(schema, z.toJSONSchema(schema, { io: 'input' }));
  return converted.get(schema) as KeySchema;
}

/** The keys of an entry depend on what it names. */
function entrySchema(list: unknown, item: unknown): KeySchema {
  const { metric, candidate } = Object(item) as Record<string, unknown>;
  const isCode = fileKind(String(metric ?? candidate))?.startsWith('code');
  if (list !== 'metrics') return asJson(isCode ? entrySchemas.program : entrySchemas.prompt);
  const builtin = builtinMetrics.get(String(metric));
  if (!builtin) return asJson(isCode ? entrySchemas.code : entrySchemas.judge);
  const properties = {
    ...asJson(builtin.options).properties,
    ...asJson(entrySchemas.computed).properties,
  };
  return { properties };
}

/** How many parts of the path lead to an entry: a list's item, or the baseline. */
export function entryDepth([top]: KeyPath): number | undefined {
  if (top === 'baseline') return 1;
  return top === 'metrics' || top === 'candidates' ? 2 : undefined;
}

export const writtenAt = (file: DefinitionFile, path: KeyPath): unknown =>
  path.reduce<unknown>(
    (holder, part) => (Object(holder) as Record<string, unknown>)[part],
    file.written,
  );

const propertyOf = ({ properties = {} }: KeySchema, key: string) =>
  Object.hasOwn(properties, key) ? (properties[key] as KeySchema) : undefined;

/** The schema of the object or list at `path`. */
export function holderSchema(file: DefinitionFile, path: KeyPath): KeySchema | undefined {
  const depth = entryDepth(path) ?? Infinity;
  const inEntry =
    path.length >= depth && propertyOf(asJson(fileSchemas[file.kind]), String(path[0]));
  let schema: KeySchema | undefined = inEntry
    ? entrySchema(path[0], writtenAt(file, path.slice(0, depth)))
    : asJson(fileSchemas[file.kind]);
  for (const part of path.slice(inEntry ? depth : 0)) {
    schema =
      typeof part === 'number' ? (schema?.items as KeySchema) : schema && propertyOf(schema, part);
  }
  return schema;
}

export function keySchema(file: DefinitionFile, path: KeyPath): KeySchema | undefined {
  const holder = holderSchema(file, path.slice(0, -1));
  return holder && propertyOf(holder, String(path.at(-1)));
}
