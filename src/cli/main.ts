#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { ProblemError } from '../core/problem.js';
import { cacheCommand } from './cache-command.js';
import { calibrateCommand } from './calibrate-command.js';
import { checkCommand } from './check-command.js';
import { compareCommand } from './compare-command.js';
import { EXIT } from './exit-status.js';
import { exportCommand } from './export-command.js';
import { importCommand } from './import-command.js';
import { previewCommand } from './preview-command.js';
import { runCommand } from './run-command.js';
import { runsCommand } from './runs-command.js';
import { templatesCommand } from './templates-command.js';
import { printProblems } from './terminal.js';
import { vertexCommand } from './vertex-command.js';

const program = new Command('evalpad')
  .description('Score model responses on a dataset, with computed metrics and LLM judges.')
  .version(version)
  .exitOverride();

// Each command imports the core only when it runs, which keeps start-up short.
for (const define of [
  runCommand,
  checkCommand,
  previewCommand,
  templatesCommand,
  runsCommand,
  compareCommand,
  calibrateCommand,
  cacheCommand,
  exportCommand,
  importCommand,
  vertexCommand,
]) {
  define(program);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof ProblemError) printProblems(error.problems);
  else if (!(error instanceof CommanderError)) console.error(error);
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isHelp ? EXIT.done : EXIT.badInput;
}
