import type { ComponentChildren } from 'preact';
import { Icon } from './controls.js';

export function Notice(props: { kind: 'error' | 'warning' | 'info'; children: ComponentChildren }) {
  return (
    <div class={`notice ${props.kind}`} role={props.kind === 'error' ? 'alert' : 'note'}>
      <Icon name={props.kind} />
      <div>{props.children}</div>
    </div>
  );
}
