import type { Disposable, ExtensionContext } from 'vscode';
import { registerCalibration } from './calibration/calibration.js';
import { registerCustomize } from './customize/customize.js';
import { registerDatasets } from './datasets/datasets.js';
import { registerInlineScores } from './inline/inline-scores.js';
import { registerLanguage } from './language/language.js';
import { registerLenses } from './lenses.js';
import { registerModels } from './models/models.js';
import { registerPreview } from './preview/preview.js';
import { registerPython } from './python/python.js';
import { registerResults } from './results/results.js';
import { registerRun } from './run/commands.js';
import { registerRuns } from './runs/runs.js';
import { createServices, type Services } from './services.js';
import { registerStoreWatcher } from './store-watcher.js';
import { registerTemplates } from './templates/templates.js';
import { registerTesting } from './testing/testing.js';
import { registerVertex } from './vertex/vertex.js';
import { registerWalkthrough } from './walkthrough.js';

const features: ((services: Services) => Disposable)[] = [
  registerDatasets,
  registerTemplates,
  registerModels,
  registerRun,
  registerInlineScores,
  registerLanguage,
  registerLenses,
  registerStoreWatcher,
  registerWalkthrough,
  registerTesting,
  registerResults,
  registerRuns,
  registerPython,
  registerPreview,
  registerCustomize,
  registerCalibration,
  registerVertex,
];

export function activate(context: ExtensionContext): void {
  const services = createServices(context);
  context.subscriptions.push(...features.map((register) => register(services)));
}
