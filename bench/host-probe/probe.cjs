// Shares the extension host with Evalpad, so it stalls whenever Evalpad blocks that host.
const { ChildProcess } = require('node:child_process');
const { basename } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { commands, window } = require('vscode');

const evalpadScripts = () =>
  process
    ._getActiveHandles()
    .filter((handle) => handle instanceof ChildProcess)
    .flatMap(({ spawnargs }) => spawnargs.filter((it) => /evalpad\.evalpad.*\.js$/.test(it)))
    .map((script) => basename(script));

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const item = window.createStatusBarItem();
  let count = 0;
  commands.registerCommand('probe.read', () => {
    const reading = { blockMs: Math.round(delays.max / 1e6), processes: evalpadScripts() };
    item.text = `Probe ${++count}: ${JSON.stringify(reading)}`;
    item.show();
    delays.reset();
  });

  // A large file is on screen well before VS Code has passed it to extensions.
  const seen = window.createStatusBarItem();
  window.onDidChangeActiveTextEditor((editor) => {
    seen.text = `Host has ${basename(editor?.document.fileName ?? 'nothing')}`;
    seen.show();
  });
};
