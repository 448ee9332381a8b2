import { fileName } from '../../src/core/short-text.js';
import { mount } from '../shared/mount.js';
import { useEffect } from 'preact/hooks';
import { formatProblem, isError, type Problem } from '../../src/core/problem.js';
import { Button } from '../shared/controls.js';
import { Notice } from '../shared/notice.js';
import { host, preview } from './host.js';
import './preview.css';
import { StepView } from './step-view.js';
import { onKey, Toolbar } from './toolbar.js';

function ProblemView({ problem }: { problem: Problem }) {
  const { code, file, range, severity, message } = problem;
  if (code === 'no-dataset') {
    return (
      <div class="empty stack">
        <p>The preview fills this template with a row of your dataset.</p>
        <Button icon="table" onClick={host.selectDataset}>
          Select a dataset
        </Button>
      </div>
    );
  }
  const place = formatProblem({ ...problem, severity: 'error', message: '' }, fileName);
  return (
    <Notice kind={severity === 'hint' ? 'info' : severity}>
      {message}{' '}
      {file && (
        <button class="link" onClick={() => void host.reveal({ file, range })}>
          {place.replace(/: $/, '')}
        </button>
      )}
    </Notice>
  );
}

function Preview() {
  const state = preview.value;
  useEffect(() => {
    if (!state?.judging) document.querySelector('.result')?.scrollIntoView({ block: 'nearest' });
  }, [state?.judging]);
  if (!state) return null;
  const { problems, steps, shortened } = state;
  // Hints are the editor's to show, unless they are why there is nothing else.
  const shown = problems.filter(({ severity }) => severity !== 'hint' || steps.length === 0);
  return (
    <>
      <Toolbar state={state} />
      <main class="stack">
        {[...shown.filter(isError), ...shown.filter((it) => !isError(it))].map((problem) => (
          <ProblemView problem={problem} />
        ))}
        {shortened && (
          <Notice kind="info">
            Long values are shortened here, and sent whole.{' '}
            <button class="link" onClick={() => void host.showWhole()}>
              Show them whole
            </button>
          </Notice>
        )}
        {steps.map((step) => (
          <StepView key={step.key} step={step} alone={steps.length === 1} />
        ))}
      </main>
    </>
  );
}

addEventListener('keydown', onKey);
mount(<Preview />);
void host.refresh();
