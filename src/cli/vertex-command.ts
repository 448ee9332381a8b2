import { InvalidArgumentError, Option, type Command } from 'commander';
import { ADAPTER_SIZES, TUNING_DEFAULTS } from '../core/vertex/tuning/options.js';
import {
  absolute,
  positiveNumber,
  storeOption,
  wholeNumber,
  withEvaluationOptions,
} from './options.js';
import { outputOption } from './run-command.js';
import type * as Actions from './vertex.js';

function share(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('Give a number between 0 and 1, such as 0.2.');
}

const action =
  (name: keyof typeof Actions) =>
  async (argument: string, flags: object): Promise<void> => {
    process.exitCode = await (await import('./vertex.js'))[name](argument, flags);
  };

export function vertexCommand(program: Command): void {
  const vertex = program.command('vertex').description('evaluate, tune and log on Vertex AI');
  const define = (name: string, description: string) =>
    vertex
      .command(name)
      .description(description)
      .addOption(storeOption())
      .option('--json', 'print the result as JSON');
  const defineJob = (name: string, description: string) =>
    withEvaluationOptions(define(name, description))
      .addOption(
        new Option('--bucket <gs://…>', 'where files and results go').env('EVALPAD_BUCKET'),
      )
      .option('--dry-run', 'say what would be uploaded and billed, and send nothing')
      .option('--wait', 'follow the job to its end, as fetch --wait does');

  const submit = defineJob('submit <file>', 'score a dataset there; it may be a gs:// URI')
    .option('--skip-unsupported', 'leave out the metrics that the service does not take')
    .option('--experiment <name>', 'keep the run under this experiment')
    .option('--run-name <name>', 'a name to find the run by')
    .option('--limit <n>', 'only the first n rows', wholeNumber(1))
    .action(action('submit'));
  submit.options
    .find(({ long }) => long === '--dataset')
    ?.argParser((path) => (path.startsWith('gs://') ? path : absolute(path)));

  define('status [job]', 'how the jobs stand').action(action('status'));

  define('fetch [job]', "bring in a job's results or its tuned judge (default: the newest job)")
    .option('--wait', 'wait for a job that is still running')
    .addOption(outputOption())
    .action(action('fetch'));

  const { baseModel, validationShare, seed } = TUNING_DEFAULTS;
  defineJob('tune <file>', "tune a judge on a metric's human labels")
    .option('--human <column>', 'the column that holds the labels')
    .option('--base-model <name>', 'the Gemini model to tune', baseModel)
    .option('--validation-share <share>', 'of the labels, to hold out', share, validationShare)
    .option('--seed <n>', 'which labels are held out', wholeNumber(0), seed)
    .option('--epochs <n>', 'passes over the examples', wholeNumber(1))
    .option('--learning-rate-multiplier <x>', 'scales the learning rate', positiveNumber)
    .addOption(new Option('--adapter-size <n>').choices(Object.keys(ADAPTER_SIZES)))
    .option('--save-examples <dir>', 'keep the two JSONL files in this folder', absolute)
    .action(action('tune'));

  define('log <run>', 'record a run in Vertex AI Experiments: its settings and figures')
    .option('--experiment <name>', "default: the run's experiment, or its file's name")
    .action(action('log'));
}
