description: Everyday Git commands; an equivalent of pts/git, not a Phoronix result
notes: >-
  git is an equivalent of the Phoronix test pts/git, and not a Phoronix result. Its repository is
  small and made up.
category: application
packages: git
build: [stopwatch, git-repository]
directory: ${folder:benchmarks}/applications
files: [common.sh, git]
command: sh git/run.sh
parser: metrics
instructions: 6e8
