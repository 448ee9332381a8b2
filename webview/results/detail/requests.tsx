import { useState } from 'preact/hooks';
import { useAnswer } from '../../shared/hooks.js';
import { Notice } from '../../shared/notice.js';
import { RequestView } from '../../shared/request-view.js';
import { host, revision } from '../state.js';

interface Props {
  run: number;
  position: number;
  /** The metric's name, or else the role of the candidate that sent it. */
  sender: { metric: string } | 'candidate' | 'baseline';
}

function Loaded({ run, position, sender }: Props) {
  const ask = () => host.requests(run, position);
  const { value = [], error } = useAnswer(ask, [run, position, revision.value]);
  if (error) return <Notice kind="error">{error}</Notice>;
  return value
    .filter(({ role, name }) =>
      typeof sender === 'string' ? role === sender : role === 'judge' && name === sender.metric,
    )
    .map((sent) => {
      if ('reason' in sent) return <p class="muted text">Nothing was sent. {sent.reason}</p>;
      const view = <RequestView request={sent.request} marks={sent.marks} />;
      if (!sent.swapped) return view;
      return (
        <details>
          <summary class="muted">With the responses swapped</summary>
          {view}
        </details>
      );
    });
}

/** The exact request, which is only built when it is asked for. */
export function Requests(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="muted">
        Request to the {typeof props.sender === 'string' ? 'model' : 'judge'}
      </summary>
      <div class="stack sent">{open && <Loaded {...props} />}</div>
    </details>
  );
}
