// The questions before a job, and the confirmation without which nothing is uploaded or billed.
import { basename } from 'node:path';
import { CancellationError, ConfigurationTarget, window, workspace } from 'vscode';
import { fileKind } from '../../core/files/kinds.js';
import { isCoded, problemError } from '../../core/problem.js';
import type { RunRequest } from '../../core/run/prepare.js';
import type { Draft, Job } from '../../core/vertex/jobs.js';
import { TUNABLE_MODELS } from '../../core/vertex/tuning/options.js';
import { targetFile } from '../active-file.js';
import { answered } from '../answered.js';
import { labelColumns } from '../calibration/label-columns.js';
import { askForMetrics } from '../run/ask-metrics.js';
import { askUntilReady } from '../run/ask.js';
import type { Services } from '../services.js';
import { waitFor } from './waiting.js';

const MOST_WARNINGS = 12;
const CHANGE_BUCKET = 'Change Bucket...';

export interface Started {
  root: string;
  job: Job;
}

type Drafter = (request: RunRequest, bucket: string, signal: AbortSignal) => Promise<Draft>;

export function requireTrust(): void {
  if (!workspace.isTrusted)
    throw problemError('untrusted', 'Trust this workspace to use Vertex AI.');
}

const settings = () => workspace.getConfiguration('evalpad.googleCloud');

const askForUri = async (title: string, prompt: string, value = 'gs://') =>
  (
    await answered(
      window.showInputBox({
        ...{ title, prompt, value, ignoreFocusOut: true },
        valueSelection: [value.length, value.length],
        validateInput: (text) =>
          /^gs:\/\/[a-z0-9][a-z0-9._-]+[a-z0-9](\/|$)/.test(text.trim())
            ? undefined
            : 'Write it as gs://bucket or gs://bucket/path.',
      }),
    )
  ).trim();

async function askForBucket(current?: string): Promise<string> {
  const prompt = 'A bucket of yours, or a folder in one, for uploads and results.';
  const bucket = await askForUri('Cloud Storage Bucket', prompt, current);
  await settings().update('bucket', bucket, ConfigurationTarget.Global);
  return bucket;
}

function fileOf(services: Services, argument: unknown): string {
  requireTrust();
  const file = [targetFile(argument), services.selection.path].find((it) => it && fileKind(it));
  if (file) return file;
  throw problemError('no-file', 'Open a metric file, an eval file or a dataset first.');
}

async function submit(services: Services, start: RunRequest, action: string, make: Drafter) {
  const { engine, workspaces } = services;
  const { root } = workspaces.of(start.file);
  let bucket =
    settings().get<string>('bucket') || process.env.EVALPAD_BUCKET || (await askForBucket());
  for (;;) {
    const draft = await askUntilReady(services, start, (request) =>
      waitFor(`Preparing ${basename(start.file)}`, (signal) => make(request, bucket, signal)),
    );
    // What is left out comes before all else that is worth knowing.
    const notes = draft.warnings
      .toSorted((a, b) => Number(b.code === 'not-on-vertex') - Number(a.code === 'not-on-vertex'))
      .filter(({ code }, i) => code === 'not-on-vertex' || i < MOST_WARNINGS);
    const detail = [...draft.description, ...notes.map(({ message }) => message)].join('\n\n');
    const verb = draft.job.kind === 'tuning' ? 'Tune a' : 'Run';
    const question = `${verb} ${draft.job.title} on Vertex AI?`;
    const answer = await window.showWarningMessage(
      question,
      { modal: true, detail },
      action,
      CHANGE_BUCKET,
    );
    if (answer === action) {
      const job = await waitFor('Starting on Vertex AI', (signal) =>
        engine.startVertexJob(root, draft, signal),
      );
      return { root, job };
    }
    await engine.forgetVertexJob(root, draft.job.id);
    if (!answer) throw new CancellationError();
    bucket = await askForBucket(bucket);
  }
}

/** With `inBucket`, the dataset is one in Cloud Storage, whose URI is asked for. */
export async function submitEvaluation(
  services: Services,
  argument: unknown,
  inBucket = false,
): Promise<Started> {
  const { engine } = services;
  const start: RunRequest = { file: fileOf(services, argument) };
  const source = inBucket
    ? await askForUri(
        'Dataset in Cloud Storage',
        'The URI of the file, such as gs://bucket/rows.jsonl.',
      )
    : undefined;
  if (source) {
    const copy = await askUntilReady(services, start, ({ file }) =>
      waitFor(`Reading ${source}`, (signal) => engine.downloadVertexDataset(file, source, signal)),
    );
    start[fileKind(start.file) === 'dataset' ? 'file' : 'dataset'] = copy;
  }
  if (fileKind(start.file) === 'dataset') await askForMetrics(services, start);
  return submit(services, start, 'Run on Vertex AI', (request, bucket, signal) =>
    engine.draftVertexEvaluation(request, { bucket, source, skipUnsupported: true }, signal),
  );
}

export async function submitTuning(services: Services, argument: unknown): Promise<Started> {
  const file = fileOf(services, argument);
  const baseModel = await answered(
    window.showQuickPick(TUNABLE_MODELS, {
      title: 'Tune a Judge',
      placeHolder: 'The model to start from',
    }),
  );
  const columns = labelColumns(services.context, services.workspaces.of(file).root);
  const tune = (start: RunRequest) =>
    submit(services, start, 'Upload and Tune', (request, bucket, signal) =>
      services.engine.draftVertexTuning(
        request,
        { bucket, baseModel, labelColumns: columns },
        signal,
      ),
    );
  return tune({ file }).catch(async (error: unknown) => {
    if (!isCoded(error, 'which-metric')) throw error;
    const items = (error.problems[0]?.suggestions ?? []).map((metric) => ({
      label: basename(metric),
      metric,
    }));
    const options = { title: 'Tune a Judge', placeHolder: 'The metric to tune it for' };
    return tune({ file, metrics: [(await answered(window.showQuickPick(items, options))).metric] });
  });
}
