#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "failure.h"
#include "options.h"

constexpr uint64_t LINE_BYTES = 64;

// How long memory takes: a cache that evicts the least recently used line, over DRAM of a fixed
// latency. It holds no data. Writes allocate and never wait for DRAM, as behind a write buffer.
class LastLevelCache {
public:
    explicit LastLevelCache(const Options &options)
        : ways(options.llc_ways), hit_latency(options.llc_latency),
          miss_latency(options.llc_latency + options.dram_latency)
    {
        const uint64_t lines = options.llc_kib * (1024 / LINE_BYTES);
        if (options.llc_kib > 1 << 20 || ways == 0 || lines % ways)
            throw Failure("a cache of ", options.llc_kib, " KiB cannot have ", ways,
                          " ways. It is at most 1 GiB, and its ways divide its lines of 64 bytes.");
        sets = lines / ways;
        tags.resize(lines);
    }

    uint64_t latency(uint64_t address, bool write)
    {
        return touch(address / LINE_BYTES) || write ? hit_latency : miss_latency;
    }

    // Forgets what it holds, and takes it to be whatever is used next: a line's first use is a
    // hit, for as long as its set has room.
    void presume_warm()
    {
        std::fill(tags.begin(), tags.end(), 0);
        is_presumed_warm = true;
    }

    // Each set is in order of use, the latest first. No line of memory has the number 0.
    bool touch(uint32_t line)
    {
        if (sets == 0)
            return false;
        const auto first = tags.begin() + line % sets * ways, last = first + (ways - 1);
        const auto way = std::find(first, last, line);
        const bool hit = *way == line || (*way == 0 && is_presumed_warm);
        std::rotate(first, way, way + 1);
        *first = line;
        return hit;
    }

private:
    const uint64_t ways, hit_latency, miss_latency;
    uint64_t sets;
    std::vector<uint32_t> tags;
    bool is_presumed_warm = false;
};
