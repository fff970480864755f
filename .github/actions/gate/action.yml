# docs/ci.md says how to use this in a repository of your own.
name: Performance gate
description: Measures this commit and an earlier one, and fails on a regression or a failed check.

inputs:
  experiment:
    description: An experiment's file in your repository.
    required: true
  overrides:
    description: Its overrides, with spaces between them.
    default: target.accel=icount repeats=5
  fail-above:
    description: The regression that fails the gate, in percent.
    default: "1"
  before:
    description: The commit to compare with. The checkout must have it.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  out:
    description: The folder that gets summary.md, junit.xml, report.html and the run.
    default: out

runs:
  using: composite
  steps:
    - uses: actions/cache@v5
      with:
        # Without its marker, the harness would not take the folder for a cache of its own.
        path: |
          /tmp/harness-cache/ccache
          /tmp/harness-cache/harness-cache
        key: harness-${{ github.job }}-${{ github.sha }}
        restore-keys: harness-${{ github.job }}-
    - name: Measure both commits, and compare them
      shell: bash
      env:
        EXPERIMENT: ${{ inputs.experiment }}
        OVERRIDES: ${{ inputs.overrides }}
        FAIL_ABOVE: ${{ inputs.fail-above }}
        HARNESS_CACHE: /tmp/harness-cache
        BEFORE: ${{ inputs.before }}
        OUT: ${{ inputs.out }}
      run: |
        git config --global --add safe.directory "$PWD"
        REPOSITORY=$PWD bash "$GITHUB_ACTION_PATH/../../../.ci/gate" "$BEFORE" "$OUT"
    - name: Summarise
      if: ${{ !cancelled() }}
      shell: bash
      env:
        OUT: ${{ inputs.out }}
      run: cat "$OUT/summary.md" >> "$GITHUB_STEP_SUMMARY"
