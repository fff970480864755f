# SPDX-License-Identifier: MIT
# Both products run on the host, whose C library may be older than the compiler's.
LLVM := $(shell llvm-config-14 --includedir)
CXXFLAGS := -std=c++17 -O1 -fPIC -fno-exceptions -Wall -Wextra -Werror -isystem $(LLVM)

all: capacity.so capacity-scan

# clang has already loaded LLVM's library.
capacity.so: $(patsubst %.cpp,%.o,$(wildcard *.cpp))
	clang++-14 -shared -o $@ $^

%.o: %.cpp $(wildcard *.h)
	clang++-14 $(CXXFLAGS) -c $<

capacity-scan: scan.c
	clang-14 -static -O2 -Wall -Wextra -Werror -o $@ $<
