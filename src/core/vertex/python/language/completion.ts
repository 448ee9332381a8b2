import { basename } from 'node:path';
import type { Position, Range } from '../../../problem.js';
import { STANDARD_COLUMNS } from '../../../template/names.js';
import type { Span } from '../../../template/tokens.js';
import type { PythonScript } from '../import/script.js';
import { taskData, type ImportContext } from '../import/task-data.js';
import { spanIn } from '../syntax/values.js';
import { usesIn, variablesIn, type Use } from './uses.js';

export interface PythonCompletion {
  name: string;
  text: string;
  range: Range;
  detail: string;
  examples: string[];
}

/** The name that is being written at the offset, and what must close it. */
function nameAt(use: Use, offset: number): { span: Span; closer: string } | undefined {
  const item = use.inputVariables.find(({ start, end }) => start < offset && offset < end);
  if (item) {
    const span = item.text
      ? spanIn(item, { start: 0, end: item.text.length })
      : { start: offset, end: offset };
    return { span, closer: '' };
  }
  for (const template of use.templates) {
    const { text, starts, ends } = template;
    const cursor = ends.lastIndexOf(offset) + 1;
    const typed = /\{\w*$/.exec(text.slice(Math.max(0, cursor - 100), cursor))?.[0];
    if (!typed) continue;
    const brace = cursor - typed.length;
    const [, rest = '', closed] = /^(\w*)(\})?/.exec(text.slice(cursor, cursor + 100)) ?? [];
    const isDoubled = ends[brace]! - starts[brace]! === 2;
    const span = { start: ends[brace]!, end: offset + (closed ? rest.length : 0) };
    return { span, closer: closed ? '' : isDoubled ? '}}' : '}' };
  }
  return undefined;
}

export async function pythonCompletions(
  script: PythonScript,
  position: Position,
  context: ImportContext,
): Promise<PythonCompletion[]> {
  for (const use of usesIn(script)) {
    const found = nameAt(use, script.offset(position));
    if (!found) continue;
    const data = await taskData(script, use.task, context);
    const names = data.profile ? variablesIn(use, data) : STANDARD_COLUMNS;
    return names.map((name) => {
      const source = data.mapping.get(name) ?? name;
      const column = use.generated.has(name)
        ? undefined
        : data.profile?.columns.find((each) => each.name === source);
      const origin = use.generated.has(name) ? 'generated' : '';
      return {
        name,
        text: name + found.closer,
        range: script.range(found.span),
        detail: column ? `${column.types.join(' or ')} · ${basename(data.profile!.path)}` : origin,
        examples: column?.examples ?? [],
      };
    });
  }
  return [];
}
