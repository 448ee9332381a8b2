// Follows the jobs of this window's stores, whichever window or command started them.
import { setTimeout as delay } from 'node:timers/promises';
import { commands, StatusBarAlignment, window, workspace, type Disposable } from 'vscode';
import { isCoded, problemError } from '../../core/problem.js';
import { counted } from '../../core/report/format.js';
import type { Job } from '../../core/vertex/jobs.js';
import { withoutLinks } from '../problems.js';
import type { Services } from '../services.js';
import type { Started } from './submit.js';
import { offerJudge } from './tuned-judge.js';

const OFFLINE_MS = 60_000;

export class Follower implements Disposable {
  private readonly following = new Map<string, { title: string; stop: AbortController }>();
  private readonly item = window.createStatusBarItem('evalpad.vertex', StatusBarAlignment.Left);

  constructor(private readonly services: Services) {
    Object.assign(this.item, {
      name: 'Evalpad Jobs on Vertex AI',
      command: 'evalpad.showVertexJobs',
    });
  }

  /** A store that has no jobs does not start the engine. */
  async jobs(): Promise<Started[]> {
    const { workspaces, engine } = this.services;
    const roots = workspaces.roots().filter((path) => workspaces.hasStore(path, 'vertex'));
    const lists = roots.map(async (root) =>
      (await engine.vertexJobs(root)).map((job) => ({ root, job })),
    );
    return (await Promise.all(lists)).flat();
  }

  async resume(): Promise<void> {
    if (!workspace.isTrusted) return;
    for (const started of await this.jobs()) if (!started.job.end) this.follow(started);
  }

  /** `isAsked` is for a job that the user has just chosen, whose results then open at once. */
  follow({ root, job }: Started, isAsked = false): void {
    if (this.following.has(job.id)) return;
    const stop = new AbortController();
    this.following.set(job.id, { title: job.title, stop });
    this.render();
    this.fetch(root, job.id, stop.signal)
      .finally(() => this.unfollow(job.id))
      .then((ended) => this.announce(root, ended, isAsked))
      .catch(this.services.showProblems);
  }

  unfollow(id: string): void {
    this.following.get(id)?.stop.abort();
    if (this.following.delete(id)) this.render();
  }

  dispose(): void {
    for (const id of this.following.keys()) this.unfollow(id);
    this.item.dispose();
  }

  /** A machine may well be off the network for part of a job that takes hours. */
  private async fetch(root: string, id: string, signal: AbortSignal): Promise<Job> {
    for (;;) {
      try {
        return await this.services.engine.fetchVertexJob(root, id, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!isCoded(error, 'unreachable')) throw error;
        this.services.log.warn(error.message);
        await delay(OFFLINE_MS, undefined, { signal });
      }
    }
  }

  private async announce(root: string, job: Job, isAsked: boolean): Promise<void> {
    if (job.end?.failure) throw problemError('job-failed', `${job.title}: ${job.end.failure}`);
    if (job.kind === 'tuning') return offerJudge(this.services, job);
    this.services.runChanges.fire({ root, runs: [] });
    const message = withoutLinks(`Vertex AI has finished ${job.title}.`);
    if (isAsked || (await window.showInformationMessage(message, 'Show Results'))) {
      await commands.executeCommand('evalpad.showResults', root, [job.id]);
    }
  }

  private render(): void {
    const titles = [...this.following.values()].map(({ title }) => title);
    this.item.text = `$(cloud) ${counted(titles.length, 'job')} on Vertex AI`;
    this.item.tooltip = titles.join('\n');
    if (titles.length > 0) this.item.show();
    else this.item.hide();
  }
}
