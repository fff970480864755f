description: The Python interpreter's basic operations; an equivalent of pts/pybench, not a Phoronix result
notes: >-
  python is an equivalent of the Phoronix test pts/pybench, and not a Phoronix result. Its tests
  are our own.
category: application
packages: python3-minimal
build: measured
directory: ${folder:benchmarks}/applications
# By its path, since a virtual environment may put another Python first.
command: /usr/bin/python3 -S python/interpreter.py
env: {PYTHONHASHSEED: "0"}
parser: metrics
instructions: 1.4e9
