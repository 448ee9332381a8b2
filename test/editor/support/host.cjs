// The extension host loads this file and calls `run`.
exports.run = async () => {
  const { default: Mocha } = await import('mocha');
  const { default: reporter } = await import('../../support/reporter.cjs');
  const { files, grep } = JSON.parse(process.env.EVALPAD_HOST_SUITE);
  const mocha = new Mocha({ reporter, grep, timeout: 60_000, forbidOnly: true });
  for (const file of files) mocha.addFile(file);
  await mocha.loadFilesAsync();
  await new Promise((resolve) => mocha.run(resolve));
};
