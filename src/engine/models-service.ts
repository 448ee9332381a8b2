import { listModels } from '../core/models/listing.js';
import { clearCache, inspectCache } from '../core/store/reply-cache.js';
import type { EngineContext } from './context.js';

export function modelsService(context: EngineContext) {
  const cacheFolder = async (root: string) => (await context.store(root)).cacheFolder;
  return {
    listModels: async () => listModels(await context.transport()),
    inspectCache: async (root: string) => inspectCache(await cacheFolder(root)),
    clearCache: async (root: string, model?: string) => clearCache(await cacheFolder(root), model),
  };
}
