// Preloaded into a measured process, since Node has no portable way to read a child's usage.
const { writeSync } = require('node:fs');

// Workers and forks inherit the preload, but only the measured process has the fourth pipe.
process.execArgv = process.execArgv.filter((argument) => !argument.endsWith(__filename));
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
}
