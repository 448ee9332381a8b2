import { messageOf, problemError } from '../../../problem.js';

interface Notebook {
  cells: { cell_type: string; source: string | string[] }[];
}

/** The code cells of a Jupyter notebook. */
export function notebookCells(file: string, text: string): string[] {
  try {
    return (JSON.parse(text) as Notebook).cells
      .filter(({ cell_type }) => cell_type === 'code')
      .map(({ source }) => [source].flat().join(''));
  } catch (error) {
    throw problemError('bad-notebook', `This is not a notebook: ${messageOf(error)}`, { file });
  }
}
