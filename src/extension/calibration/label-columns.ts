import { EventEmitter, type ExtensionContext } from 'vscode';

export const labelColumnChanges = new EventEmitter<void>();

const keyOf = (root: string) => `labelColumns:${root}`;

/** The column of labels that the user chose for each metric of a project, by the metric's name. */
export const labelColumns = ({ workspaceState }: ExtensionContext, root: string) =>
  new Map(workspaceState.get<[string, string][]>(keyOf(root)));

export async function chooseLabelColumn(
  context: ExtensionContext,
  root: string,
  metric: string,
  column: string | null,
): Promise<void> {
  const columns = labelColumns(context, root);
  if (column === null) columns.delete(metric);
  else columns.set(metric, column);
  await context.workspaceState.update(keyOf(root), [...columns]);
  labelColumnChanges.fire();
}
