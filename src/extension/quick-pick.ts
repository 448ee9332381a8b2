import { QuickPickItemKind, type QuickPickItem } from 'vscode';

export const separator = (label: string): QuickPickItem => ({
  label,
  kind: QuickPickItemKind.Separator,
});

/** The items under a heading, or nothing if there are none. */
export const section = <Item extends QuickPickItem>(label: string, items: Item[]) =>
  items.length > 0 ? [separator(label), ...items] : [];
