// Completion in YAML: keys, and the values that can be listed.
import { readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CompletionItemKind, MarkupKind, type CompletionItem } from 'vscode-languageserver';
import { stringify } from 'yaml';
import { predefinedNames } from '../../catalog/catalog.js';
import { isDatasetPath } from '../../core/dataset/kinds.js';
import { DefinitionFile, type KeyPath } from '../../core/files/definition-file.js';
import { fileKind, isLabelsPath } from '../../core/files/kinds.js';
import { predefinedFile, resolveFrom } from '../../core/files/references.js';
import { referenceFrom } from '../../core/paths.js';
import type { Metric } from '../../core/run/plan.js';
import { builtinMetrics } from '../../core/scoring/builtins.js';
import { summaryKeys } from '../../core/stats/summary.js';
import { offeredNames } from '../../core/template/offers.js';
import { Scope } from '../../core/template/scope.js';
import type { Analysis } from '../project.js';
import { nameOffer } from './describe.js';
import { entryDepth, holderSchema, keySchema, writtenAt } from './keys.js';

export type ListFiles = (root: string) => Promise<string[]>;

const { Property, Value, Variable, Function: Callable, File, Folder } = CompletionItemKind;
const PROVIDERS = ['gemini/', 'vertex/', 'openai/', 'ollama/', 'vscode/'];
const WORD_BEFORE = /[^\s,:[\]{}"']*$/;
const WORD_AFTER = /^[^\s,:[\]{}"']*/;
const SUGGEST_AGAIN = { title: '', command: 'editor.action.triggerSuggest' };

const items = (labels: string[], kind: CompletionItemKind): CompletionItem[] =>
  [...new Set(labels)].map((label) => ({ label, kind }));

const placeholdersOf = ({ parts }: Analysis) =>
  parts.flatMap(({ uses }) => uses.map(({ name }) => name));

function keyOffers(analysis: Analysis, draft: DefinitionFile, holder: KeyPath): CompletionItem[] {
  const { parts, evaluation } = analysis;
  if (holder.at(-1) === 'column_mapping') return items(placeholdersOf(analysis), Variable);
  if (holder.at(-1) === 'thresholds') {
    const metrics = parts.slice(parts.length - evaluation.metrics.length);
    return items(
      metrics.flatMap(({ value }) => summaryKeys(value as Metric)),
      Value,
    );
  }
  return Object.entries(holderSchema(draft, holder)?.properties ?? {}).map(([label, schema]) => {
    const value = (typeof schema === 'object' && schema.description) || '';
    return { label, kind: Property, documentation: { kind: MarkupKind.Markdown, value } };
  });
}

async function datasetOffers(file: DefinitionFile, typed: string): Promise<CompletionItem[]> {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const entries = await readdir(resolveFrom(file.file, folder), { withFileTypes: true }).catch(
    () => [],
  );
  const shown = entries.filter(({ name }) => !name.startsWith('.') && name !== 'node_modules');
  const datasets = shown.filter(({ name }) => isDatasetPath(name) && !isLabelsPath(name));
  const folders = shown.filter((entry) => entry.isDirectory());
  return [
    ...items(
      datasets.map(({ name }) => folder + name),
      File,
    ),
    ...folders.map(({ name }) => ({
      label: `${folder}${name}/`,
      kind: Folder,
      command: SUGGEST_AGAIN,
    })),
  ];
}

async function referenceOffers(
  { file, evaluation }: Analysis,
  kind: 'metric' | 'candidate',
  listFiles: ListFiles,
) {
  const paths = (await listFiles(evaluation.workspace.root))
    .filter((path) => fileKind(path)?.endsWith(kind))
    .map((path) => referenceFrom(dirname(file.file), path));
  if (kind === 'candidate') return items(paths, File);
  const named = (label: string, detail?: string): CompletionItem => ({
    label,
    kind: Callable,
    detail,
  });
  const predefined = predefinedNames().map(async (name) =>
    named(name, (await predefinedFile(name))?.keys.description),
  );
  return [
    ...items(paths, File),
    ...[...builtinMetrics].map(([name, { description }]) => named(name, description)),
    ...(await Promise.all(predefined)),
  ];
}

function valueOffers(
  analysis: Analysis,
  draft: DefinitionFile,
  path: KeyPath,
  typed: string,
  listFiles: ListFiles,
) {
  const { profile } = analysis;
  const [key, holder] = [path.at(-1), path.at(-2)];
  if (holder === 'column_mapping' || holder === 'input_variables') {
    return offeredNames(new Scope(profile), typed, (name) => name).map((offered) => {
      const quoted = stringify({ key: offered.name }, { collectionStyle: 'flow' });
      return {
        ...nameOffer(offered, profile),
        insertText: /key: ([^]*?)\s*\}\s*$/.exec(quoted)?.[1],
      };
    });
  }
  if (holder === 'pair') return items(placeholdersOf(analysis), Variable);
  if (key === 'dataset') return datasetOffers(draft, typed);
  if (key === 'metric' || key === 'candidate' || path.length === entryDepth(path)) {
    return referenceOffers(analysis, path[0] === 'metrics' ? 'metric' : 'candidate', listFiles);
  }
  if (key === 'judge' || key === 'model') {
    return items([analysis.evaluation.workspace.settings.judge ?? [], PROVIDERS].flat(), Value);
  }
  const schema = keySchema(draft, path);
  const choices = [schema, ...(schema?.anyOf ?? [])].flatMap((each) =>
    each?.type === 'boolean' ? [true, false] : (each?.enum ?? []),
  );
  return items(choices.map(String), Value);
}

export async function headerOffers(analysis: Analysis, offset: number, listFiles: ListFiles) {
  const { file } = analysis;
  const { text } = file;
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  if (/(?:^|\s)#/.test(line)) return undefined;
  const typed = WORD_BEFORE.exec(line)?.[0] ?? '';
  const span = {
    start: offset - typed.length,
    end: offset + (WORD_AFTER.exec(text.slice(offset))?.[0].length ?? 0),
  };

  // Half-typed YAML has no node at the cursor, so a draft with a whole word there is parsed.
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const hasColon = after.startsWith(':');
  const startsLine = line.trim() === typed && !hasColon && /^[ \t]*(?:\n|$)/.test(after);
  const draft = new DefinitionFile(
    file.file,
    `${before}_${startsLine ? ':' : ''}${after}`,
    file.kind,
  );
  const cursor = draft.pathAt(span.start);
  if (!cursor) return undefined;
  const { path, onKey } = cursor;
  if (!onKey) {
    const offers = await valueOffers(analysis, draft, path, typed, listFiles);
    const isQuoted = /["']$/.test(before);
    return {
      span,
      offers: isQuoted ? offers.map((offer) => ({ ...offer, insertText: undefined })) : offers,
    };
  }
  const holder = path.slice(0, -1);
  const taken = Object(writtenAt(draft, holder)) as object;
  const offers = keyOffers(analysis, draft, holder)
    .filter(({ label }) => !Object.hasOwn(taken, label))
    .map((offer) => ({ ...offer, insertText: hasColon ? offer.label : `${offer.label}: ` }));
  return { span, offers };
}
