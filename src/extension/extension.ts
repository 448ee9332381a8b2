import type { Disposable, ExtensionContext } from 'vscode';
import { createServices, type Services } from './services.js';

const features: ((services: Services) => Disposable)[] = [];

export function activate(context: ExtensionContext): void {
  const services = createServices(context);
  context.subscriptions.push(...features.map((register) => register(services)));
}
