import { basename } from 'node:path';
import {
  EventEmitter,
  MarkdownString,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  type Disposable,
  type TreeDataProvider,
} from 'vscode';
import type { CellType, Column, DatasetProfile } from '../../core/dataset/types.js';
import { isError, type Problem } from '../../core/problem.js';
import { markdownText } from '../../core/report/markdown-text.js';
import { counted, formatCount } from '../../core/report/format.js';
import { oneLine } from '../../core/short-text.js';
import type { ListedDataset } from '../../engine/datasets-service.js';
import type { Services } from '../services.js';
import { describeDatasets, findDatasetFiles, folderLabel } from './dataset-files.js';

export interface DatasetNode extends ListedDataset {
  kind: 'dataset';
  uri: Uri;
  isCounting?: boolean;
}

export interface ColumnNode {
  kind: 'column';
  dataset: DatasetNode;
  /** From the column down to this field. */
  names: string[];
  column: Column;
}

type Node = DatasetNode | ColumnNode | { kind: 'problem'; problem: Problem };

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;

const ICONS: Record<CellType, string> = {
  text: 'symbol-string',
  number: 'symbol-numeric',
  boolean: 'symbol-boolean',
  list: 'symbol-array',
  object: 'symbol-object',
  messages: 'comment-discussion',
};

function datasetItem(
  { path, uri, rowCount, isCounting }: DatasetNode,
  isSelected: boolean,
): TreeItem {
  const item = new TreeItem(basename(path), isSelected ? Expanded : Collapsed);
  const rows = rowCount !== undefined && `${isCounting ? 'over ' : ''}${counted(rowCount, 'row')}`;
  // A new id makes the view honour the state above.
  item.id = `${isSelected} ${path}`;
  item.description = [isSelected && 'selected', rows, folderLabel(path)]
    .filter(Boolean)
    .join(' · ');
  item.iconPath = new ThemeIcon(isSelected ? 'pass-filled' : 'table');
  item.resourceUri = uri;
  item.contextValue = isSelected ? 'dataset-selected' : 'dataset';
  item.accessibilityInformation = { label: `${basename(path)}, ${item.description}` };
  return item;
}

function columnItem(node: ColumnNode): TreeItem {
  const { name, types, filled, examples, fields, derivedFrom } = node.column;
  const { rowCount = filled } = node.dataset;
  const facts = [
    types.join(' or '),
    `in ${formatCount(filled)} of ${counted(rowCount, 'row')}`,
    derivedFrom && `from the chat in ${derivedFrom}`,
  ];
  const item = new TreeItem(name, fields.length > 0 ? Collapsed : None);
  item.description = oneLine(examples[0] ?? '');
  item.iconPath = new ThemeIcon(ICONS[types[0] ?? 'text']);
  item.tooltip = new MarkdownString(
    [
      `**${markdownText(name)}** · ${markdownText(facts.filter(Boolean).join(' · '))}\n`,
      ...examples.map((example) => `- ${markdownText(example)}`),
    ].join('\n'),
  );
  item.contextValue = 'column';
  item.command = {
    title: 'Insert Placeholder',
    command: 'evalpad.insertPlaceholder',
    arguments: [node],
  };
  item.accessibilityInformation = { label: `${name}, ${facts.filter(Boolean).join(', ')}` };
  return item;
}

function problemItem(problem: Problem): TreeItem {
  const line = problem.range ? `Line ${problem.range.start.line}: ` : '';
  const item = new TreeItem(line + problem.message);
  item.iconPath = new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground'));
  item.command = { title: 'Go to Problem', command: 'evalpad.goTo', arguments: [problem] };
  return item;
}

/** The workspace's datasets, and beneath each its columns and their fields. */
export class DatasetTree implements TreeDataProvider<Node>, Disposable {
  private readonly changed = new EventEmitter<Node | void>();
  readonly onDidChangeTreeData = this.changed.event;
  private files?: Promise<string[]>;

  constructor(private readonly services: Services) {}

  refresh(): void {
    this.changed.fire();
  }

  /** The workspace is searched again only after files came or went. */
  forgetFiles(): void {
    this.files = undefined;
  }

  getTreeItem(node: Node): TreeItem {
    if (node.kind === 'column') return columnItem(node);
    if (node.kind === 'problem') return problemItem(node.problem);
    return datasetItem(node, node.path === this.services.selection.path);
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (!node) {
      const datasets = await describeDatasets(
        this.services,
        await (this.files ??= findDatasetFiles()),
      );
      return datasets.map((listed) => ({ kind: 'dataset', uri: Uri.file(listed.path), ...listed }));
    }
    if (node.kind === 'problem') return [];
    if (node.kind === 'column') {
      return node.column.fields.map((column) => ({
        ...node,
        column,
        names: [...node.names, column.name],
      }));
    }
    const profile = await this.services.engine.datasetProfile(node.path, 'current');
    this.showCount(node, profile);
    const errors = profile.problems.filter(isError).slice(0, 3);
    return [
      ...errors.map((problem): Node => ({ kind: 'problem', problem })),
      ...profile.columns.map((column): Node => ({
        kind: 'column',
        dataset: node,
        names: [column.name],
        column,
      })),
    ];
  }

  /** Redrawing a dataset asks for its children again, so it is redrawn only on news. */
  private showCount(node: DatasetNode, { rowCount, complete }: DatasetProfile): void {
    const isNews = complete ? node.isCounting || node.rowCount !== rowCount : !node.isCounting;
    if (!isNews) return;
    Object.assign(node, { rowCount, isCounting: !complete });
    this.changed.fire(node);
    if (complete) return;
    this.services.engine
      .datasetProfile(node.path, 'complete')
      .then((profile) => this.showCount(node, profile), this.services.showProblems);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
