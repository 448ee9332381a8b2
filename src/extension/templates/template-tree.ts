import { basename } from 'node:path';
import {
  EventEmitter,
  MarkdownString,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  type Disposable,
  type TreeDataProvider,
} from 'vscode';
import type { MetricChoice } from '../../core/files/fit.js';
import { markdownText } from '../../core/report/markdown-text.js';
import type { Services } from '../services.js';
import {
  factsLabel,
  fitLabel,
  groupsOf,
  metricChoices,
  rangeLabel,
  type MetricGroup,
} from './choices.js';

type Node = MetricGroup | MetricChoice;

function tooltipOf(choice: MetricChoice, fit: string | undefined): MarkdownString {
  const options = choice.options.map(({ name }) => name).join(', ');
  const facts = [
    choice.inputs.length > 0 && `Inputs: ${choice.inputs.join(', ')}`,
    rangeLabel(choice) && `Scale: ${rangeLabel(choice)}`,
    options && `Options: ${options}`,
    fit,
  ].filter((fact) => typeof fact === 'string' && fact !== '') as string[];
  return new MarkdownString(
    [
      `**${markdownText(choice.name)}**`,
      markdownText(choice.description ?? ''),
      facts.map((fact) => `- ${markdownText(fact)}`).join('\n'),
    ].join('\n\n'),
  );
}

function metricItem(choice: MetricChoice, dataset: string | undefined): TreeItem {
  const item = new TreeItem(choice.name);
  const fits = choice.missing.length === 0;
  const fit = dataset && `${basename(dataset)}: ${fits ? 'has every input' : fitLabel(choice)}`;
  item.id = choice.file ?? choice.name;
  item.description = factsLabel(choice);
  item.tooltip = tooltipOf(choice, fit);
  item.iconPath = !dataset
    ? new ThemeIcon(choice.group === 'computed' ? 'symbol-operator' : 'law')
    : fits
      ? new ThemeIcon('check', new ThemeColor('evalpad.goodScore'))
      : new ThemeIcon('circle-slash', new ThemeColor('disabledForeground'));
  item.contextValue =
    choice.group === 'computed' || /\.[cm]?[jt]s$/.test(choice.file ?? '')
      ? 'metric-computed'
      : 'metric-judge';
  item.command = { title: 'Open', command: 'evalpad.openTemplate', arguments: [choice] };
  item.accessibilityInformation = {
    label: [choice.name, item.description, fit].filter(Boolean).join(', '),
  };
  return item;
}

/** The workspace's own metrics, then the predefined and the computed ones. */
export class TemplateTree implements TreeDataProvider<Node>, Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly services: Services) {}

  refresh(): void {
    this.changed.fire();
  }

  getTreeItem(node: Node): TreeItem {
    if (!('choices' in node)) return metricItem(node, this.services.selection.path);
    const { Collapsed, Expanded } = TreeItemCollapsibleState;
    const item = new TreeItem(node.label, node.label === 'Workspace' ? Expanded : Collapsed);
    const fitting = node.choices.filter(({ missing }) => missing.length === 0).length;
    const { length } = node.choices;
    item.id = `group ${node.label}`;
    item.description = this.services.selection.path
      ? `${fitting} of ${length} fit`
      : String(length);
    return item;
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (node) return 'choices' in node ? node.choices : [];
    return groupsOf(await metricChoices(this.services, this.services.selection.path));
  }

  dispose(): void {
    this.changed.dispose();
  }
}
