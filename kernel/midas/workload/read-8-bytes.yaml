description: rt_sigprocmask, which reads 8 bytes and does little else
category: micro
build: syscalls
command: syscalls signal-mask
parser: metrics
marks_set_up: true
instructions: 4e5
