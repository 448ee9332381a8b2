/** Syntax anywhere in a line; what starts a block; and what turns text into a link or a mention. */
const SYNTAX = /[\\`*_[\]<>&|~$#@]|^[-+=]|(?<=^\d+)[.)]|:(?=\S)|(?<=www)\./gi;

/** A user's text on one line, with nothing in it that Markdown would act on. */
export function markdownText(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(SYNTAX, '\\$&');
}
