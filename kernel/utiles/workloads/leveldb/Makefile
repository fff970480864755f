# Builds db_bench from $(SOURCE) as it is, and again with the patch. Only what that changes is
# compiled twice.
CORE := $(filter-out %_test.cc %/leveldbutil.cc %/dumpfile.cc %/c.cc %/env_windows.cc, \
	$(wildcard $(SOURCE)/db/*.cc $(SOURCE)/table/*.cc $(SOURCE)/util/*.cc))
PLAIN := $(CORE:$(SOURCE)/%.cc=plain/%.o)
CHANGED := db/db_impl.o util/env_posix.o
TILED := $(filter-out $(CHANGED:%=plain/%),$(PLAIN)) $(CHANGED:%=tiled/%) libutiles.a

CXXFLAGS := -O2 -DNDEBUG -fno-exceptions -DLEVELDB_PLATFORM_POSIX -DLEVELDB_HAS_PORT_CONFIG_H=0 \
	-DHAVE_FDATASYNC=1 -DHAVE_O_CLOEXEC=1 -Wno-psabi -I$(SOURCE) -I$(SOURCE)/include \
	-idirafter $(SYSROOT)/usr/include
LINK = $(CXX) -static -pthread -o $@ $^

all: db_bench db_bench-tiles stack-probe

db_bench: plain/benchmarks/db_bench.o $(PLAIN)
	$(LINK)
db_bench-tiles: plain/benchmarks/db_bench.o $(TILED)
	$(LINK)
stack-probe: stack-probe.o $(TILED)
	$(LINK)

plain/%.o: $(SOURCE)/%.cc
	mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c -o $@ $<

tiled/%.o: patched
	mkdir -p $(@D)
	$(CXX) -Ipatched -I. $(CXXFLAGS) -c -o $@ patched/$*.cc

patched:
	cp -R $(SOURCE) $@
	cat 0*.patch | patch --quiet --strip=1 --directory=$@
