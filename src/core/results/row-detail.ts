import type { Input } from '../run/plan.js';
import type { Entry } from '../store/stored-run.js';
import { columnInput, holdsCalls, readField } from './fields.js';
import { columnOf, type Roles } from './roles.js';
import type { RunSet } from './run-set.js';
import type { Field, RowDetail } from './types.js';

/** Pages of text. Beyond this, a text opens in an editor, which is built for it. */
const FIELD_LENGTH = 20_000;

export async function entriesAt(set: RunSet, position: number) {
  return (await set.entries([position]))[0] as [Entry, ...(Entry | undefined)[]];
}

function shortField(
  input: Input | undefined,
  entry: Entry,
  run?: number,
  roles?: Roles,
): Field | undefined {
  const field = input && readField(input, entry, run, roles && holdsCalls(roles, input));
  return field && { ...field, text: field.text.slice(0, FIELD_LENGTH) };
}

export async function rowDetail(set: RunSet, position: number): Promise<RowDetail> {
  const entries = await entriesAt(set, position);
  const [first] = entries;
  const columns = (names: string[]) =>
    names.flatMap((name) => shortField(columnInput(name), first) ?? []);
  const inputs = [...new Set(set.runs.flatMap(({ roles }) => roles.inputs))];
  const { reference } = set.runs[0].roles;
  const roles = [reference, ...set.runs.flatMap(({ roles }) => [roles.response, roles.baseline])];
  // A role that reaches into a column leaves the rest of that column to be shown.
  const whole = roles.filter((input) => input?.from === 'dataset' && input.path.length === 1);
  // So does one that is shown as its calls alone.
  const asWritten = whole.filter((input) => !holdsCalls(set.runs[0].roles, input));
  const shown = [...inputs, ...asWritten.map(columnOf)];
  return {
    position,
    number: first.row.index + 1,
    inputs: columns(inputs.filter((name) => !whole.map(columnOf).includes(name))),
    reference: shortField(reference, first, 0, set.runs[0].roles),
    others: columns(Object.keys(first.row.cells).filter((name) => !shown.includes(name))),
    lanes: set.runs.map(({ roles }, run) => {
      const entry = entries[run];
      if (!entry) return null;
      return {
        response: shortField(roles.response, entry, run, roles),
        baseline: shortField(roles.baseline, entry, run),
        outcomes: entry.result?.outcomes,
      };
    }),
  };
}

export async function wholeText(set: RunSet, position: number, id: string): Promise<string> {
  const [run, input, calls] = JSON.parse(id) as [number, Input, boolean];
  const entry = (await entriesAt(set, position))[run];
  return (entry && readField(input, entry, run, calls)?.text) ?? '';
}
