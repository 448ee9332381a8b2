// The extension host loads this file and calls `run`.
const { pathToFileURL } = require('node:url');

exports.run = async () => {
  const { default: Mocha } = await import('mocha');
  const reporter = require('../../support/reporter.cjs');
  const { files, grep } = JSON.parse(process.env.EVALPAD_HOST_SUITE);
  const mocha = new Mocha({ reporter, grep, timeout: 60_000, forbidOnly: true });
  for (const file of files) {
    // Mocha's own loader tries `require` first, which deadlocks on a module that imports `vscode`.
    mocha.suite.emit('pre-require', globalThis, file, mocha);
    await import(pathToFileURL(file));
  }
  await new Promise((resolve) => mocha.run(resolve));
};
