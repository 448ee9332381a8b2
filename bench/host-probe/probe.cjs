// Shares the extension host with Evalpad, so it stalls whenever Evalpad blocks that host.
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { commands, window } = require('vscode');

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  commands.registerCommand('probe.start', () => delays.enable());
  commands.registerCommand('probe.report', () => {
    window.showInformationMessage(`Longest stall: ${delays.max / 1e6} ms`);
  });
};
