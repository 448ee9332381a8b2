import type { Disposable, ExtensionContext } from 'vscode';
import { registerResults } from './results/results.js';
import { registerRuns } from './runs/runs.js';
import { createServices, type Services } from './services.js';

const features: ((services: Services) => Disposable)[] = [registerResults, registerRuns];

export function activate(context: ExtensionContext): void {
  const services = createServices(context);
  context.subscriptions.push(...features.map((register) => register(services)));
}
