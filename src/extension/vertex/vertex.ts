import { Disposable, window, workspace } from 'vscode';
import { formatDate } from '../../core/results/run-facts.js';
import type { Job } from '../../core/vertex/jobs.js';
import { answered } from '../answered.js';
import type { RunNode } from '../runs/run-tree.js';
import type { Services } from '../services.js';
import { Follower } from './follower.js';
import { logRun } from './log-run.js';
import { requireTrust, submitEvaluation, submitTuning } from './submit.js';

const stateOf = ({ end }: Job) => (end ? (end.failure ? 'failed' : 'done') : 'running');

async function showJobs(services: Services, follower: Follower): Promise<void> {
  requireTrust();
  const items = (await follower.jobs()).map((started) => ({
    label: started.job.title,
    description: `${stateOf(started.job)} · ${formatDate(started.job.startedAt)}`,
    detail: started.job.end?.failure,
    started,
  }));
  if (items.length === 0)
    return void window.showInformationMessage('No job has been started on Vertex AI from here.');
  const { started } = await answered(window.showQuickPick(items, { title: 'Jobs on Vertex AI' }));
  const { root, job } = started;
  const open = {
    label: !job.end ? 'Follow' : job.kind === 'tuning' ? 'Check or Use the Judge' : 'Show Results',
  };
  const forget = {
    label: 'Forget',
    detail: 'Removes it from this list. On Google Cloud nothing is stopped or deleted.',
  };
  const actions = job.end?.failure ? [forget] : [open, forget];
  if ((await answered(window.showQuickPick(actions, { title: job.title }))) === open) {
    return follower.follow(started, job.end !== undefined);
  }
  follower.unfollow(job.id);
  await services.engine.forgetVertexJob(root, job.id);
}

export function registerVertex(services: Services): Disposable {
  const { command } = services;
  const follower = new Follower(services);
  const resume = () => void follower.resume().catch(services.showProblems);
  resume();
  return Disposable.from(
    follower,
    workspace.onDidGrantWorkspaceTrust(resume),
    workspace.onDidChangeWorkspaceFolders(resume),
    command('evalpad.runOnVertex', async (argument?: unknown) =>
      follower.follow(await submitEvaluation(services, argument)),
    ),
    command('evalpad.runOnVertexFromBucket', async (argument?: unknown) =>
      follower.follow(await submitEvaluation(services, argument, true)),
    ),
    command('evalpad.tuneJudge', async (argument?: unknown) =>
      follower.follow(await submitTuning(services, argument)),
    ),
    command('evalpad.showVertexJobs', () => showJobs(services, follower)),
    command('evalpad.logRunToVertex', (node?: RunNode) => logRun(services, node)),
  );
}
