import { useState } from 'preact/hooks';
import { counted } from '../../src/core/report/format.js';
import type { Generation } from '../../src/core/run/outcome.js';
import { isJudged } from '../../src/core/run/plan.js';
import type { RowRequest } from '../../src/core/run/requests.js';
import { Notice } from '../shared/notice.js';
import { OutcomeView } from '../shared/outcome-view.js';
import { RequestView } from '../shared/request-view.js';
import type { Step } from './messages.js';

function summaryOf({ role, metric, scores, requests }: Step): string {
  const facts = [];
  if (!metric) facts.push(role, requests.length === 0 && 'your code');
  else if (isJudged(metric)) facts.push(metric.kind, counted(metric.samplingCount, 'sample'));
  else facts.push(metric.kind === 'code' ? 'your code' : 'computed', 'no prompt');
  return [scores && `on ${scores}`, ...facts].filter(Boolean).join(' · ');
}

function Response({ generation }: { generation: Generation }) {
  if ('error' in generation) return <Notice kind="error">{generation.error}</Notice>;
  const { text, toolCalls } = generation;
  return (
    <div class="stack">
      <div class="caption">Response</div>
      {text && <p class="text">{text}</p>}
      {toolCalls && <pre class="code text">{JSON.stringify(toolCalls, null, 2)}</pre>}
    </div>
  );
}

function Result({ step: { metric, outcome, generation, stale } }: { step: Step }) {
  if (!outcome && !generation) return null;
  return (
    <section class={`result box stack${stale ? ' stale' : ''}`} aria-label="Result">
      {stale && <div class="caption">From before your last change</div>}
      {generation && <Response generation={generation} />}
      {metric && outcome && <OutcomeView metric={metric} outcome={outcome} />}
    </section>
  );
}

function Requests({ requests }: { requests: RowRequest[] }) {
  const [swapped, setSwapped] = useState(false);
  const sent = swapped ? requests.at(-1) : requests[0];
  if (!sent) return null;
  if ('reason' in sent) return <Notice kind="warning">Nothing is sent. {sent.reason}</Notice>;
  return (
    <>
      {requests.length > 1 && (
        <div class="orders line" role="group" aria-label="Order of the pair">
          <button aria-pressed={!swapped} onClick={() => setSwapped(false)}>
            As written
          </button>
          <button aria-pressed={swapped} onClick={() => setSwapped(true)}>
            Swapped
          </button>
          <span class="muted">Half the samples use each order.</span>
        </div>
      )}
      {sent.awaitsResponse && (
        <p class="muted">A stand-in marks the place of the response until the row is judged.</p>
      )}
      <RequestView request={sent.request} marks={sent.marks} />
    </>
  );
}

export function StepView({ step, alone }: { step: Step; alone: boolean }) {
  const heading = (
    <>
      <h2>{step.name}</h2> <span class="muted">{summaryOf(step)}</span>
    </>
  );
  const { requests } = step;
  // Results stay outside the fold, so that an eval file's verdicts can be read together.
  return (
    <article class="step stack" aria-label={step.name}>
      <div>{heading}</div>
      <Result step={step} />
      {alone ? (
        <Requests requests={requests} />
      ) : (
        requests.length > 0 && (
          <details open>
            <summary class="muted">Request</summary>
            <div class="stack">
              <Requests requests={requests} />
            </div>
          </details>
        )
      )}
    </article>
  );
}
