import { cellAt } from '../dataset/cells.js';
import type { Cell, Cells } from '../dataset/types.js';
import type { Values } from '../scoring/types.js';
import type { Generation } from './outcome.js';
import type { Input, Inputs } from './plan.js';

/** All that one row can supply to a template or a metric. */
export interface Sources {
  cells: Cells;
  /** The candidate's filled template. */
  prompt?: string;
  response?: Generation;
  baseline?: Generation;
}

export type Resolved = { values: Values } | { reason: string };

/** Text alone, or with tool calls the shape that the tool metrics read. */
export function generatedCell(generation: Generation | undefined): Cell | undefined {
  if (!generation || 'error' in generation) return undefined;
  const { text, toolCalls } = generation;
  if (!toolCalls?.length) return text;
  return { content: text, tool_calls: toolCalls.map((call) => ({ ...call })) };
}

function valueOf(input: Input, sources: Sources): Cell | undefined {
  switch (input.from) {
    case 'dataset':
      return cellAt(sources.cells, input.path);
    case 'prompt':
      return cellAt(sources.prompt, input.path);
    case 'columns': {
      const cells = input.columns.map((column) => [column, cellAt(sources.cells, [column])]);
      if (cells.length === 1) return cells[0]?.[1];
      return Object.fromEntries(cells.filter(([, cell]) => cell !== undefined)) as Cells;
    }
    default:
      return cellAt(generatedCell(sources[input.from]), input.path);
  }
}

function whyMissing(input: Input, { baseline }: Sources): string {
  if (input.from === 'columns') return `This row has no "${input.columns.join('", "')}".`;
  const path = input.path.join('.');
  if (input.from === 'dataset') return `This row has no "${path}".`;
  if (input.from === 'baseline' && baseline && 'error' in baseline) {
    return `The baseline gave no response: ${baseline.error}`;
  }
  return `The ${input.from} has no "${path}".`;
}

/** Why nothing can be scored, when the candidate gave no response. */
export function generationFailure({ response }: Sources): string | undefined {
  return response && 'error' in response ? `No response: ${response.error}` : undefined;
}

/** Every input's value, or why the row cannot supply one. */
export function resolveInputs(inputs: Inputs, sources: Sources): Resolved {
  const failure = generationFailure(sources);
  if (failure) return { reason: failure };
  // Without a prototype, `__proto__` is a name like any other.
  const values = Object.create(null) as Values;
  for (const name of Object.keys(inputs)) {
    const input = inputs[name] as Input;
    const value = valueOf(input, sources);
    if (value === undefined) return { reason: whyMissing(input, sources) };
    values[name] = value;
  }
  return { values };
}

/** What the user's code is given: the whole row, with its inputs laid over it. */
export function rowForCode(inputs: Inputs, sources: Sources): Cells {
  const overlay = Object.entries(inputs).map(([name, input]): [string, Cell] => [
    name,
    valueOf(input, sources) ?? null,
  ]);
  return { ...sources.cells, ...Object.fromEntries(overlay) };
}
