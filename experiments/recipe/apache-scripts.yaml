description: The scripts of the workload apache, for a workload that starts the same server
inputs: ${folder:benchmarks}/applications
command: tar -cf apache.tar --sort=name --mtime=@0 --owner=0 --group=0 common.sh apache
products: apache.tar
