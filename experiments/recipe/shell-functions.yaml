description: The functions that our workloads' scripts share, which read them with `. common.sh`
inputs: ${folder:benchmarks}/applications/common.sh
command: chmod 644 common.sh
products: common.sh
