#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "VTop.h"
#include "last_level_cache.h"
#include "ram.h"

// Answers the design's requests to main memory, in order, a beat of 8 bytes a cycle.
class MemoryPort {
public:
    MemoryPort(Ram &ram, const Options &options) : ram(ram), cache(options) {}

    // Takes what the design offers in this cycle, and sets its inputs for the next edge.
    void serve(VTop &top, uint64_t cycle);

    // These leave the cache as if lines had been read, in no simulated time. They give false, and
    // change nothing, if an address is outside memory. A list has 32-bit offsets from `base`, and
    // is read from memory itself, so what the core has just written may not be there yet.
    bool warm_range(uint64_t address, uint64_t size);
    bool warm_list(uint64_t base, uint64_t list, uint64_t count);

    void presume_warm() { cache.presume_warm(); }

    // Told of each whole line that is read, and of the cycle at which it will be sent.
    std::function<void(uint64_t address, uint64_t cycle)> on_line_read;

private:
    struct Beat {
        uint64_t due, data;
        uint8_t write, id, log_size;
    };

    void accept(const VTop &top, uint64_t cycle);

    Ram &ram;
    LastLevelCache cache;
    std::deque<Beat> responses;
    unsigned beats_written = 0;
};
