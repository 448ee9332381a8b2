import '@vscode/codicons/dist/codicon.css';
import { render, type VNode } from 'preact';
import './base.css';
import '../../src/core/report/charts/charts.css';

/** Import this module first, so that a page's own styles come after the shared ones. */
export function mount(page: VNode): void {
  render(page, document.getElementById('page')!);
}
