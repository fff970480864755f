#pragma once

#include <sys/mman.h>

#include <cstdint>

#include "failure.h"

// The contents of main memory, zero at first. src/simulation/Top.scala has the same range.
class Ram {
public:
    static constexpr uint64_t BASE = 0x8000'0000, SIZE = 1 << 30;

    Ram()
    {
        void *mapping = mmap(nullptr, SIZE, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping == MAP_FAILED)
            throw Failure("the host cannot reserve 1 GiB of address space. Raise `ulimit -v`.");
        bytes = static_cast<uint8_t *>(mapping);
    }
    Ram(const Ram &) = delete;
    ~Ram() { munmap(bytes, SIZE); }

    static bool holds(uint64_t address, uint64_t size)
    {
        return address >= BASE && size <= SIZE && address - BASE <= SIZE - size;
    }
    uint8_t *at(uint64_t address) { return bytes + (address - BASE); }

private:
    uint8_t *bytes;
};
