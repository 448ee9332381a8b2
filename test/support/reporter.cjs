const { writeFileSync } = require('node:fs');

/** Mocha's usual output, and a result file: a killed extension host exits as if all had passed. */
module.exports = class extends require('mocha').reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      writeFileSync(process.env.EVALPAD_TEST_RESULT, JSON.stringify(runner.stats));
    });
  }
};
