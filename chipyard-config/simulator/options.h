#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct Options {
    std::vector<std::string> command; // The program's file, then its arguments.
    std::string firmware, profile, trace, waveform;
    uint64_t max_cycles = 50'000'000;
    uint64_t max_stall = 0; // No limit.
    uint64_t record_from = 0;
    uint64_t seed = 0;
    uint64_t llc_kib = 16 << 10, llc_ways = 16, llc_latency = 4, dram_latency = 80;
    std::vector<std::string> symbols; // Files that the profile takes more names from.
    bool print_speed = false;
};

Options parse_options(int argc, char **argv);
