import type { Change } from '../../../src/core/results/changes.js';

function DiffLine({ line }: { line: string }) {
  const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
  return (
    <Line class="diff-line">
      <span class="muted">{line[0]}</span>
      <span class="text">{line.slice(1)}</span>
    </Line>
  );
}

function ChangeView({ subject, settings, lines }: Change) {
  const settingLines = settings.flatMap(({ key, before, after }) => [
    ...(before === undefined ? [] : [`-${key}: ${before}`]),
    ...(after === undefined ? [] : [`+${key}: ${after}`]),
  ]);
  return (
    <section class="change" aria-label={subject}>
      <h3 class="muted small">{subject}</h3>
      {[settingLines, lines].map(
        (block) =>
          block.length > 0 && (
            <div class="box code">
              {block.map((line) => (
                <DiffLine line={line} />
              ))}
            </div>
          ),
      )}
    </section>
  );
}

export function Changes({ changes, labels }: { changes: Change[]; labels: [string, string] }) {
  return (
    <section class="stack" aria-label="What changed">
      <div class="line section-title">
        <h2 class="grow">What changed</h2>
        <del class="small clip">- {labels[0]}</del>
        <ins class="small clip">+ {labels[1]}</ins>
      </div>
      {changes.map((change) => (
        <ChangeView {...change} />
      ))}
      {changes.length === 0 && (
        <p class="muted">The templates, models and settings are the same.</p>
      )}
    </section>
  );
}
