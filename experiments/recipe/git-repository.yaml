description: A Git repository with a made-up history, the same on every machine
inputs: ${folder:benchmarks}/applications/git/history.awk
tools: git
command: |
  export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
  git init --quiet --bare --template= --initial-branch=main origin
  awk -f history.awk >history
  git -C origin fast-import --quiet <history
  git -C origin repack -adfq --threads=1 --no-write-bitmap-index
  tar -cf git-repository.tar --sort=name --mtime=@0 --owner=0 --group=0 origin
products: git-repository.tar
