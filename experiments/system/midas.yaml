description: Midas as published, with a snapshot of each page that a system call reads
overlay: ../../kernel/midas/src
patches: ../../kernel/midas/patches
config: ../../kernel/midas/midas.config
boot_args: midas=pages
boot_log_has: "midas: the mode is 'pages'"
counters: /proc/midas
