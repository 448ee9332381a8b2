// Module hooks that let the user's own files be TypeScript, ESM or CommonJS in any project.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';

const isProjectFile = (url = ''): boolean =>
  url.startsWith('file:') && !url.includes('/node_modules/');

/** TypeScript projects import `./a.ts` as `./a.js` or `./a`. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    if (!isProjectFile(context.parentURL) || !/^(?:\.|file:)/.test(specifier)) throw error;
    const endings = ['.ts', '.js', '/index.ts', '/index.js'];
    const spellings = [
      specifier.replace(/\.([cm]?)js$/, '.$1ts'),
      ...endings.map((ending) => specifier + ending),
    ];
    const found = spellings.find(
      (spelling) =>
        existsSync(new URL(spelling, context.parentURL)) && /\.[cm]?[jt]s$/.test(spelling),
    );
    if (!found) throw error;
    return next(found, context);
  }
};

async function stripTypes(source: string, path: string): Promise<string> {
  const { transform } = await import('sucrase');
  try {
    // Lines stay where they are, so stack traces need no source map.
    return transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number; column: number } };
    const located = new SyntaxError(message.replace(/ \(\d+:\d+\)$/, ''));
    located.stack = `${path}:${loc?.line ?? 1}:${loc?.column ?? 1}`;
    throw located;
  }
}

function isCommonJs(source: string): boolean {
  try {
    compileFunction(source, ['exports', 'require', 'module', '__filename', '__dirname']);
    return true;
  } catch {
    return false;
  }
}

export const load: LoadHook = async (url, context, next) => {
  if (!isProjectFile(url)) return next(url, context);
  const path = fileURLToPath(url);
  if (path.endsWith('.json')) return next(url, { ...context, importAttributes: { type: 'json' } });
  const isTyped = /\.[cm]?ts$/.test(path);
  if (!isTyped && !path.endsWith('.js')) return next(url, context);

  const text = await readFile(path, 'utf8');
  const source = isTyped ? await stripTypes(text, path) : text;
  // The file's own syntax decides, whatever the nearest package.json says.
  const format = isCommonJs(source) ? 'commonjs' : 'module';
  // Given no source, Node uses its full CommonJS loader, which plain projects may rely on.
  if (format === 'commonjs' && !isTyped && context.format !== 'module') {
    return { format, shortCircuit: true };
  }
  return { format, source, shortCircuit: true };
};
