import { basename } from 'node:path';
import { Disposable, StatusBarAlignment, window, workspace } from 'vscode';
import { fileKind } from '../../core/files/kinds.js';
import { targetFile } from '../active-file.js';
import type { DatasetSelection } from '../selection.js';
import { mayBeDataset } from './dataset-files.js';

/** Names the selected dataset. With none selected, it shows only beside Evalpad's own files. */
export function datasetStatusItem(selection: DatasetSelection): Disposable {
  const item = window.createStatusBarItem('evalpad.dataset', StatusBarAlignment.Left);
  item.name = 'Evalpad Dataset';
  item.command = 'evalpad.selectDataset';

  function update() {
    const { path } = selection;
    const file = targetFile() ?? '';
    const isRelevant = fileKind(file) === 'dataset' ? mayBeDataset(file) : fileKind(file);
    item.text = `$(table) ${path ? basename(path) : 'Select Dataset'}`;
    item.tooltip = path
      ? `Evalpad uses ${workspace.asRelativePath(path)} for files that name no dataset`
      : 'Select the dataset that Evalpad uses for files that name none';
    if (path ?? isRelevant) item.show();
    else item.hide();
  }

  update();
  return Disposable.from(
    item,
    selection.onDidChange(update),
    window.tabGroups.onDidChangeTabs(update),
    window.tabGroups.onDidChangeTabGroups(update),
  );
}
