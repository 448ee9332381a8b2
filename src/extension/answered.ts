import { CancellationError } from 'vscode';

/** What the user chose. Dismissing the question cancels whatever asked it, without a message. */
export async function answered<Answer>(question: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await question;
  if (answer === undefined) throw new CancellationError();
  return answer;
}
