/** The inline scores of each line of the active editor that has some, from the top. */
export function scoresOnScreen(editor) {
  return editor.text.locator('.view-lines > .view-line').evaluateAll((lines) =>
    lines
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map((line) =>
        [...line.querySelectorAll('[class*="TextEditorDecorationType"]')]
          .map((span) => getComputedStyle(span, '::before').content)
          .flatMap((content) => (content.startsWith('"') ? content.slice(1, -1) : []))
          .join(' ')
          .trim(),
      )
      .filter(Boolean),
  );
}
