# Copy this to .github/workflows/ in a project that has Evalpad's command among its devDependencies.
# The job fails when a threshold of the eval file is missed, or a row is left unscored.
name: Evaluate
on: pull_request

permissions:
  contents: read

jobs:
  evaluate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci

      # With the replies of earlier jobs, a pull request pays only for what it changed.
      - uses: actions/cache/restore@v4
        with:
          path: .evalpad
          key: evalpad-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: evalpad-

      - run: npx --no evalpad run judged.eval.yaml --output report.md --output junit.xml
        env:
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}

      - if: always()
        uses: actions/cache/save@v4
        with:
          path: .evalpad
          key: evalpad-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always() && hashFiles('report.md') != ''
        run: cat report.md >> "$GITHUB_STEP_SUMMARY"
