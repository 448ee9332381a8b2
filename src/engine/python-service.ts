import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { problemError, ProblemError, type Position } from '../core/problem.js';
import type { PythonDocument, PythonScript } from '../core/vertex/python/import/script.js';
import type { EngineContext } from './context.js';

// The parser loads with the first Python file that uses the SDK.
const checking = () => import('../core/vertex/python/language/problems.js');
const importing = () => import('../core/vertex/python/import/import.js');

export function pythonService(context: EngineContext) {
  let latest: { document: PythonDocument; script: PythonScript } | undefined;

  /** Lenses, problems and completions follow one edit, and share one parse. */
  async function scriptOf(document: PythonDocument): Promise<PythonScript> {
    const { PythonScript } = await import('../core/vertex/python/import/script.js');
    if (!latest || !isDeepStrictEqual(latest.document, document)) {
      latest = { document, script: new PythonScript(document) };
    }
    return latest.script;
  }

  async function surroundings({ file }: PythonDocument, scan: 'current' | 'complete') {
    return {
      workspace: await context.workspace(file),
      profileOf: context.scans[scan].bind(context.scans),
    };
  }

  async function filesOf(document: PythonDocument, name: string, purpose: 'run' | 'save') {
    const script = await scriptOf(document);
    const target = script.named.get(name);
    const { file } = document;
    if (!target)
      throw problemError('python-changed', `This no longer defines "${name}".`, { file });
    const around = await surroundings(document, 'complete');
    if (purpose === 'run') await (await checking()).refuseMisspellings(script, target, around);
    return (await importing()).importTarget(script, target, purpose, around);
  }

  return {
    async pythonLenses(document: PythonDocument) {
      const { pythonLenses } = await import('../core/vertex/python/language/lenses.js');
      return pythonLenses(await scriptOf(document));
    },

    /** With the paths of the datasets that they depend on. */
    async pythonProblems(document: PythonDocument) {
      const { workspace, profileOf } = await surroundings(document, 'complete');
      const datasets = new Set<string>();
      const { pythonProblems } = await checking();
      const problems = await pythonProblems(await scriptOf(document), {
        workspace,
        profileOf: (source) => profileOf(source).finally(() => datasets.add(source.path)),
      });
      return { problems, datasets: [...datasets] };
    },

    async pythonCompletions(document: PythonDocument, position: Position) {
      const around = await surroundings(document, 'current');
      const { pythonCompletions } = await import('../core/vertex/python/language/completion.js');
      return pythonCompletions(await scriptOf(document), position, around);
    },

    /** Holds the files of a lens in memory. The one to run is `SCRIPT/NAME.eval.yaml`, or `.metric.md`. */
    async draftPython(document: PythonDocument, name: string) {
      const { file, files, problems } = await filesOf(document, name, 'run');
      const draft = join(document.file, basename(file).replace(/^[^.]*/, name));
      Object.assign(context.drafts, Object.fromEntries(files), { [draft]: files.get(file) });
      return { file: draft, problems };
    },

    async savePython(document: PythonDocument, name: string) {
      const { file, files, problems } = await filesOf(document, name, 'save');
      await (await importing()).writeNewFiles(files);
      return { file, problems };
    },

    /** Takes a file, or the name of a predefined metric and any path in the project. */
    async exportPython(path: string, name?: string) {
      const { exportPython, predefinedRequest } =
        await import('../core/vertex/python/export/export.js');
      const workspace = await context.workspace(path);
      const request = (name && predefinedRequest(name)) || { file: path };
      try {
        return await exportPython(request, workspace, context.scans);
      } catch (error) {
        // A selected dataset that does not fit is no reason to refuse a metric.
        if (!(error instanceof ProblemError && workspace.selectedDataset)) throw error;
        return exportPython(request, { ...workspace, selectedDataset: undefined }, context.scans);
      }
    },
  };
}
