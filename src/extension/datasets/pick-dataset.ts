import { basename } from 'node:path';
import { window, type QuickPickItem } from 'vscode';
import { DATASET_EXTENSIONS } from '../../core/dataset/kinds.js';
import { counted } from '../../core/report/format.js';
import { answered } from '../answered.js';
import { separator } from '../quick-pick.js';
import type { Services } from '../services.js';
import { describeDatasets, findDatasetFiles, folderLabel } from './dataset-files.js';

async function browse(): Promise<string> {
  const filters = { Datasets: DATASET_EXTENSIONS.map((ending) => ending.slice(1)) };
  const [uri] = await answered(window.showOpenDialog({ title: 'Select Dataset', filters }));
  return uri!.fsPath;
}

async function datasetItems(services: Services): Promise<(QuickPickItem & { path?: string })[]> {
  const datasets = await describeDatasets(services, await findDatasetFiles());
  return [
    ...datasets.map(({ path, rowCount }) => ({
      label: `$(${path === services.selection.path ? 'pass-filled' : 'table'}) ${basename(path)}`,
      description: [rowCount !== undefined && counted(rowCount, 'row'), folderLabel(path)]
        .filter(Boolean)
        .join(' · '),
      path,
    })),
    separator(''),
    { label: '$(folder-opened) Browse...', alwaysShow: true },
  ];
}

export async function pickDataset(services: Services): Promise<string> {
  const { path } = await answered(
    window.showQuickPick(datasetItems(services), {
      title: 'Select Dataset',
      placeHolder: 'JSONL, JSON, CSV, TSV, Excel or Parquet',
      matchOnDescription: true,
    }),
  );
  return path ?? browse();
}
