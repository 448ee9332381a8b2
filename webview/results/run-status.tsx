import { formatProblem } from '../../src/core/problem.js';
import { percent } from '../../src/core/report/charts/mark.js';
import { counted, formatCount } from '../../src/core/report/format.js';
import { fileName } from '../../src/core/short-text.js';
import {
  rowsFinished,
  type RunManifest,
  type RunStatus as Status,
} from '../../src/core/store/manifest.js';
import { Button, Icon } from '../shared/controls.js';
import { Notice } from '../shared/notice.js';
import type { Shown } from './messages.js';
import { host } from './state.js';

const STOPS: Partial<Record<Status, string>> = {
  failed: 'The run stopped',
  cancelled: 'The run was cancelled',
  interrupted: 'The run’s process ended unexpectedly',
};

function reach(runs: RunManifest[]) {
  const { finished, total } = rowsFinished(runs);
  const noun = runs.length > 1 ? 'response' : 'row';
  return { finished, total, text: `${formatCount(finished)} of ${counted(total, noun)}` };
}

function Progress({ runs, wait, cancellable }: { runs: RunManifest[] } & Omit<Shown, 'overview'>) {
  const { finished, total, text } = reach(runs);
  const seconds = wait ? Math.ceil((wait.until - Date.now()) / 1000) : 0;
  return (
    <div class="status line">
      <Icon name={seconds > 0 ? 'watch' : 'loading'} spin={seconds <= 0} />
      <div class="grow">
        <div class="clip" title={wait?.reason}>
          {text}
          {seconds > 0 && <span class="muted">{` · waiting ${seconds} s: ${wait?.reason}`}</span>}
          {!cancellable && <span class="muted"> · running outside this window</span>}
        </div>
        <div
          class="progress"
          role="progressbar"
          aria-label="Rows finished"
          aria-valuemax={total}
          aria-valuenow={finished}
        >
          <div style={{ width: percent(finished / total) }} />
        </div>
      </div>
      {cancellable && (
        <Button secondary onClick={host.cancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}

function Stopped({ runs }: { runs: RunManifest[] }) {
  const [{ status, problems = [] }] = runs as [RunManifest];
  return (
    <div class="status">
      <Notice kind={status === 'failed' ? 'error' : 'warning'}>
        <div class="line">
          <div class="grow">
            <strong>
              {STOPS[status]} after {reach(runs).text}.
            </strong>
            {problems.map((problem) => (
              <p class="text">{formatProblem(problem, fileName)}</p>
            ))}
            <p class="muted">Resuming sends only what is missing.</p>
          </div>
          <Button onClick={host.runAgain}>Resume</Button>
        </div>
      </Notice>
    </div>
  );
}

export function RunStatus({ overview, ...shown }: Shown) {
  const runs = overview.runs.map(({ manifest }) => manifest);
  const running = runs.some(({ status }) => status === 'running');
  const stopped = runs.filter(({ status }) => STOPS[status]);
  return (
    <>
      <p class="screen-reader" role="status">
        {running ? 'Running' : `${reach(runs).text} finished`}
      </p>
      {running && <Progress runs={runs} {...shown} />}
      {!running && stopped.length > 0 && <Stopped runs={stopped} />}
    </>
  );
}
