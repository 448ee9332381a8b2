// Text that has to fit a line or a cell. Pages import this file.

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** It never cuts a character in half. */
export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** As `basename`, for code that has no `node:path`. */
export const fileName = (path: string): string => path.replace(/^.*[\\/]/, '');
