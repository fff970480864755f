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
    steps:
      - run: apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/gate
        with:
          experiment: ${{ env.EXPERIMENT }}
          overrides: ${{ env.OVERRIDES }}
          fail-above: ${{ env.FAIL_ABOVE }}
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: results
          path: out
      - name: Add the run to the history, and build the dashboard
        run: bash .ci/publish out/run site
      - uses: actions/upload-pages-artifact@v5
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
        uses: actions/deploy-pages@v5
