description: System-call latencies in the manner of lmbench, in our own implementation
category: micro
build: syscalls
command: syscalls $test
parser: metrics
marks_set_up: true
instructions: 6e5
choices:
  test: &all
    [null-call, read, write, stat, fstat, open-close, select-10, select-100, signal-install,
     signal-catch, pipe, unix, udp, tcp, fork, fork-exec, page-fault]
params:
  test: *all
