description: Linux's whole source, packed to be built on a target
kernel: linux-5.10
tools: tar
command: >-
  tar -cf linux-source.tar.gz --use-compress-program='gzip -1' --exclude=.git
  --sort=name --mtime=@0 --owner=0 --group=0 -C "$KERNEL_SOURCE" .
products: linux-source.tar.gz
