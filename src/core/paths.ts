import { isAbsolute, relative, sep } from 'node:path';

/** With forward slashes, so that it reads the same on every system. */
export const portablePath = (folder: string, path: string): string =>
  relative(folder, path).replaceAll(sep, '/');

/** How a file in the folder names another. The `./` tells a path from a metric's name. */
export function referenceFrom(folder: string, path: string): string {
  const way = portablePath(folder, path);
  return isAbsolute(way) || way.startsWith('../') ? way : `./${way}`;
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}
