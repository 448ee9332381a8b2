import { window, type QuickPickItem } from 'vscode';
import type { RowSelection } from '../../core/dataset/types.js';
import { answered } from '../answered.js';

const TITLE = 'Choose Rows';

async function askNumber(prompt: string, value: number, least: number): Promise<number> {
  const validateInput = (text: string) =>
    /^\s*\d{1,9}\s*$/.test(text) && Number(text) >= least
      ? undefined
      : `Enter a whole number, ${least} or more.`;
  const options = { title: TITLE, prompt, value: String(value), validateInput };
  return Number(await answered(window.showInputBox(options)));
}

/** The lines that are selected in an editor of the dataset, the active one first. */
export function selectedLines(dataset: string | undefined): RowSelection | undefined {
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
    (each) => each && each.document.uri.fsPath === dataset,
  );
  const ranges = editor?.selections.map(({ start, end }): [number, number] => [
    start.line + 1,
    // Selecting whole lines leaves the cursor at the start of the next one.
    end.character === 0 && end.line > start.line ? end.line : end.line + 1,
  ]);
  return ranges && { kind: 'lines', ranges };
}

export async function pickRows(dataset: string | undefined): Promise<RowSelection> {
  const lines = selectedLines(dataset);
  const items: (QuickPickItem & { choose(): RowSelection | Promise<RowSelection> })[] = [
    {
      label: '$(list-ordered) First rows',
      choose: async () => ({ kind: 'first', count: await askNumber('How many rows?', 10, 1) }),
    },
    {
      label: '$(sparkle) Random sample',
      description: 'the same rows for the same seed',
      choose: async () => ({
        kind: 'sample',
        count: await askNumber('How many rows?', 50, 1),
        seed: await askNumber('Which seed?', 1, 0),
      }),
    },
    ...(lines ? [{ label: '$(selection) Selected lines', choose: () => lines }] : []),
  ];
  const placeHolder = 'Which rows should be evaluated?';
  return (await answered(window.showQuickPick(items, { title: TITLE, placeHolder }))).choose();
}
