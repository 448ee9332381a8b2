// The process in which datasets are read, rows are scored and the store is kept, so that the
// extension host never waits for any of them.
import { connect } from './channel.js';
import { EngineContext } from './context.js';
import type { Host } from './host.js';
import { calibrationService } from './calibration-service.js';
import { customizeService } from './customize-service.js';
import { datasetsService } from './datasets-service.js';
import { inlineService } from './inline-service.js';
import { mergeServices } from './merge-services.js';
import { modelsService } from './models-service.js';
import { previewService } from './preview-service.js';
import { pythonService } from './python-service.js';
import { resultsService } from './results-service.js';
import { runService } from './run-service.js';
import { templatesService } from './templates-service.js';
import { testingService } from './testing-service.js';
import { vertexService } from './vertex-service.js';

const services = (context: EngineContext) =>
  mergeServices(
    resultsService(context),
    calibrationService(context),
    datasetsService(context),
    inlineService(context),
    modelsService(context),
    pythonService(context),
    runService(context),
    templatesService(context),
    testingService(context),
    previewService(context),
    customizeService(context),
    vertexService(context),
  );

export type Engine = ReturnType<typeof services>;

const engine = {};
const { remote: host } = connect<Host>(engine, {
  send: (message) => process.send?.(message),
  listen: (listener) => void process.on('message', listener),
});
Object.assign(engine, services(new EngineContext(host)));

// The channel closes however the host ends, even when it is killed.
process.on('disconnect', () => process.exit());
