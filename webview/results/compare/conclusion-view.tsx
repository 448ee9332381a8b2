import type { ComponentChildren } from 'preact';
import type { Conclusion } from '../../../src/core/results/conclusion.js';
import { Icon } from '../../shared/controls.js';

export const LOOKS: Record<Conclusion, { tone: string; icon: string }> = {
  better: { tone: 'good', icon: 'thumbsup' },
  worse: { tone: 'bad', icon: 'thumbsdown' },
  unclear: { tone: 'even', icon: 'dash' },
  undecided: { tone: 'middling', icon: 'warning' },
};

export function ConclusionView(props: { conclusion: Conclusion; children: ComponentChildren }) {
  const { tone, icon } = LOOKS[props.conclusion];
  return (
    <p class={`finding ${tone}`}>
      <Icon name={icon} /> {props.children}
    </p>
  );
}
