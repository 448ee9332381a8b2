import { listModels } from '../core/models/listing.js';
import { clearCache, inspectCache } from '../core/store/reply-cache.js';
import { Store } from '../core/store/store.js';
import type { EngineContext } from './context.js';

export function modelsService(context: EngineContext) {
  const cacheFolder = async (root: string) => new Store(await context.workspace(root)).cacheFolder;
  return {
    listModels: async () => listModels(await context.transport()),
    inspectCache: async (root: string) => inspectCache(await cacheFolder(root)),
    clearCache: async (root: string, model?: string) => clearCache(await cacheFolder(root), model),
  };
}
