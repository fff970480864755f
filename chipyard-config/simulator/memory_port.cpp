#include "memory_port.h"

#include <algorithm>
#include <cstring>

void MemoryPort::serve(VTop &top, uint64_t cycle)
{
    top.memory_response_valid = !responses.empty() && responses.front().due <= cycle;
    if (top.memory_response_valid) {
        const Beat &beat = responses.front();
        top.memory_response_bits_write = beat.write;
        top.memory_response_bits_id = beat.id;
        top.memory_response_bits_logSize = beat.log_size;
        top.memory_response_bits_data = beat.data;
        if (top.memory_response_ready)
            responses.pop_front();
    }
    top.memory_request_ready = true;
    if (top.memory_request_valid)
        accept(top, cycle);
}

void MemoryPort::accept(const VTop &top, uint64_t cycle)
{
    const uint64_t address = top.memory_request_bits_address & ~7u;
    const unsigned beats = ((1u << top.memory_request_bits_logSize) + 7) / 8;
    Beat beat = {0, 0, top.memory_request_bits_write, top.memory_request_bits_id,
                 top.memory_request_bits_logSize};
    if (beat.write) {
        uint8_t *bytes = ram.at(address + 8 * beats_written);
        for (unsigned byte = 0; byte < 8; byte++)
            if (top.memory_request_bits_mask >> byte & 1)
                bytes[byte] = top.memory_request_bits_data >> 8 * byte;
        if (++beats_written < beats)
            return;
        beats_written = 0;
    }
    beat.due = cycle + cache.latency(address, beat.write);
    if (beat.write) {
        responses.push_back(beat);
        return;
    }
    for (unsigned number = 0; number < beats; number++) {
        std::memcpy(&beat.data, ram.at(address + 8 * number), 8);
        responses.push_back(beat);
    }
    if (8 * beats == LINE_BYTES)
        on_line_read(address, beat.due);
}

bool MemoryPort::warm_range(uint64_t address, uint64_t size)
{
    if (!Ram::holds(address, size))
        return false;
    for (uint64_t line = address / LINE_BYTES; size && line * LINE_BYTES < address + size; line++)
        cache.touch(line);
    return true;
}

bool MemoryPort::warm_list(uint64_t base, uint64_t list, uint64_t count)
{
    if (count > Ram::SIZE || list % 4 || !Ram::holds(list, 4 * count))
        return false;
    const auto *first = reinterpret_cast<const uint32_t *>(ram.at(list)), *end = first + count;
    if (count && !Ram::holds(base, *std::max_element(first, end) + 1ull))
        return false;
    for (const uint32_t *offset = first; offset < end; offset++)
        cache.touch((base + *offset) / LINE_BYTES);
    return true;
}
