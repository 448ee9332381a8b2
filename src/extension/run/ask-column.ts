import { basename } from 'node:path';
import { window, type QuickPickItem } from 'vscode';
import { problemError, type Problem } from '../../core/problem.js';
import type { RunRequest } from '../../core/run/prepare.js';
import { oneLine } from '../../core/short-text.js';
import type { ColumnChoice } from '../../engine/answers.js';
import { mapsInFile } from '../../engine/questions.js';
import { answered } from '../answered.js';
import { applyEdits } from '../apply-edits.js';
import { pickDataset } from '../datasets/pick-dataset.js';
import { pickModel } from '../models/pick-model.js';
import { section } from '../quick-pick.js';
import type { Services } from '../services.js';
import { answersAbout, remember } from './answers.js';
import { askForMetrics } from './ask-metrics.js';

interface Item extends QuickPickItem {
  choose?: () => Promise<void>;
}

async function writeMapping({ engine }: Services, file: string, input: string, column: string) {
  const edits = await engine.mappingEdits(file, input, column);
  if (edits.length > 0) return applyEdits(file, edits);
  throw problemError('edit-refused', `Add "${input}: ${column}" to column_mapping.`, { file });
}

/** Asks which column stands for an input that the dataset lacks, and always offers a way on. */
export async function askForColumn(
  services: Services,
  request: RunRequest,
  problem: Problem,
): Promise<void> {
  const { code, subject: input = '', suggestions = [] } = problem;
  const { engine, selection } = services;
  const dataset = (await engine.datasetOf(request))!;
  const choices = await engine.columnChoices(dataset);
  const { columns = [] } = answersAbout(services, dataset);
  const others = columns.filter(([name]) => name !== input);

  const columnItem = ({ name, example }: ColumnChoice): Item => ({
    label: name,
    description: example && oneLine(example),
    async choose() {
      if (mapsInFile(problem, request.file))
        await writeMapping(services, request.file, input, name);
      await remember(services, dataset, { columns: [...others, [input, name]] });
    },
  });
  const generate: Item = {
    label: '$(sparkle) Generate the responses with a model...',
    async choose() {
      const placeHolder = 'Which model answers the prompts?';
      const model = await pickModel(services, { title: 'Generate Responses', placeHolder });
      await remember(services, dataset, { model, columns: others });
    },
  };
  const otherMetrics: Item = {
    label: '$(law) Choose other metrics...',
    choose: () => askForMetrics(services, request),
  };
  const otherDataset: Item = {
    label: '$(table) Select another dataset...',
    choose: async () => selection.set(await pickDataset(services)),
  };

  const likely = [...new Set([new Map(columns).get(input), ...suggestions])].flatMap(
    (name) => choices.find((it) => it.name === name) ?? [],
  );
  const canGenerate = code === 'no-responses' ? [generate] : [];
  const isSelected = !request.dataset && dataset !== request.file && dataset === selection.path;
  const items: Item[] = [
    // With no column that looks like responses, there most likely are none yet.
    ...(likely.length === 0 ? canGenerate : []),
    ...section('likely', likely.map(columnItem)),
    ...section('columns', choices.filter((it) => !likely.includes(it)).map(columnItem)),
    ...section('instead', [
      ...(likely.length > 0 ? canGenerate : []),
      ...(request.metrics ? [otherMetrics] : []),
      ...(isSelected ? [otherDataset] : []),
    ]),
  ];
  const options = {
    title: `Choose a Column for "${input}"`,
    placeHolder: `${basename(dataset)} has no "${input}" column. Which one stands for it?`,
  };
  await (await answered(window.showQuickPick(items, options))).choose?.();
}
