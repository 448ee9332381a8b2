// Unsaved text, as the editor passes it to the engine and to the language server.

export interface BufferEdit {
  offset: number;
  length: number;
  text: string;
}

/** Each unsaved file: its text the first time, and after that the edits since the last time. */
export type BufferChanges = Record<string, string | BufferEdit[]>;

const applyEdit = (before: string, { offset, length, text }: BufferEdit) =>
  before.slice(0, offset) + text + before.slice(offset + length);

/** The unsaved texts now, by path. A file that the changes leave out is as it is on disk. */
export const applyChanges = (before: Record<string, string>, changes: BufferChanges) =>
  Object.fromEntries(
    Object.entries(changes).map(([file, change]) => [
      file,
      typeof change === 'string' ? change : change.reduce(applyEdit, before[file]!),
    ]),
  );
