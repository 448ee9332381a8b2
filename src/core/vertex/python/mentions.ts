// No imports: the extension host asks this of every Python file, before anything is loaded.
const CLASSES = /\b(?:(?:Pointwise|Pairwise)Metric(?:PromptTemplate)?|EvalTask)\b/;

/** Whether the cells could define a metric or an evaluation. */
export const mentionsSdk = (cells: string[]): boolean =>
  cells.some((code) => code.includes('vertexai')) && cells.some((code) => CLASSES.test(code));
