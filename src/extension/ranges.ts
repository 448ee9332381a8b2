// The core counts lines and columns from 1, and the editor from 0.
import { Range } from 'vscode';
import type * as core from '../core/problem.js';

export const editorRange = ({ start, end }: core.Range): Range =>
  new Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);

export const lineStart = (line: number): Range => new Range(line - 1, 0, line - 1, 0);
