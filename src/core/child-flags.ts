/** Node's flags for a fork. It would compete for the debugger's port, so those are left out. */
export const childFlags = (): string[] =>
  process.execArgv.filter((flag) => !flag.startsWith('--inspect'));
