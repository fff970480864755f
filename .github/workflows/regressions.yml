# Counts instructions at every commit, fails on a regression, and publishes the dashboard.
# docs/ci.md says how to set it up, and how to use it in a repository of your own.
name: regressions

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  EXPERIMENT: midas
  OVERRIDES: target.accel=icount repeats=5
  FAIL_ABOVE: "1"
  # The branch that keeps the history of runs.
  HISTORY: benchmark-runs

jobs:
  measure:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    env:
      HARNESS_CACHE: /tmp/harness-cache
      BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /tmp/harness-cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - name: Measure this commit and the one before, and compare them
        run: |
          git config --global --add safe.directory "$PWD"
          bash .ci/gate "$BEFORE" out
      - name: Summarise
        if: ${{ !cancelled() }}
        run: cat out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: out

  publish:
    # A regression belongs on the dashboard too.
    if: ${{ !cancelled() && github.event_name == 'push' }}
    needs: measure
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: results
          path: out
      - name: Add the run to the history, and build the dashboard
        run: bash .ci/publish out/run site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  # Apart from the above, since GitHub drops all but the last job that waits its turn.
  deploy:
    if: ${{ !cancelled() && needs.publish.result == 'success' }}
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: dashboard
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
