#include "options.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "failure.h"

static const char USAGE[] = R"(Usage: simulator [OPTION...] PROGRAM [ARGUMENT...]
Runs a RISC-V ELF file on the core, and exits with its status, or with 125 if it cannot.

  --firmware=FILE     start this first, if PROGRAM is not linked at the reset address
  --max-cycles=N      fail after N cycles
  --max-stall=N       fail after N cycles in which no instruction retires
  --seed=N            give N to the program, in its variable simulator_seed
  --llc-kib=N         size of the last-level cache; 0 for none
  --llc-ways=N
  --llc-latency=N     cycles that a hit there takes, at the memory port
  --dram-latency=N    cycles that a miss adds
  --profile=FILE      write the cycles spent in each stack of functions
  --symbols=FILE      for a profile of Linux: its vmlinux, and then each program's file
  --trace=FILE        write a line for each instruction and trap
  --waveform=FILE     write a VCD file, if the simulator was built with WAVEFORM=1
  --record-from=N     the first cycle of the trace and the waveform
  --speed             print the simulation's speed as a metric
)";

static uint64_t number(const std::string &option, const std::string &text)
{
    uint64_t value;
    const char *end = text.data() + text.size();
    auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end)
        throw Failure(option, " takes a whole number, not '", text, "'");
    return value;
}

Options parse_options(int argc, char **argv)
{
    Options options;
    const std::map<std::string, std::string *> files = {
        {"--firmware", &options.firmware},
        {"--profile", &options.profile},
        {"--trace", &options.trace},
        {"--waveform", &options.waveform},
    };
    const std::map<std::string, uint64_t *> numbers = {
        {"--max-cycles", &options.max_cycles},   {"--record-from", &options.record_from},
        {"--seed", &options.seed},               {"--llc-kib", &options.llc_kib},
        {"--llc-ways", &options.llc_ways},       {"--llc-latency", &options.llc_latency},
        {"--dram-latency", &options.dram_latency}, {"--max-stall", &options.max_stall},
    };
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        const std::string word = argv[next], name = word.substr(0, word.find('='));
        const std::string value = word.substr(std::min(word.size(), name.size() + 1));
        if (word == "--help" || word == "-h") {
            std::fputs(USAGE, stdout);
            std::exit(0);
        } else if (word == "--speed") {
            options.print_speed = true;
        } else if (name == "--symbols") {
            options.symbols.push_back(value);
        } else if (files.count(name)) {
            if (value.empty())
                throw Failure("write ", name, "=FILE");
            *files.at(name) = value;
        } else if (numbers.count(name)) {
            *numbers.at(name) = number(name, value);
        } else {
            throw Failure("unknown option ", word, ". --help lists them.");
        }
    }
    options.command.assign(argv + next, argv + argc);
    if (options.command.empty())
        throw Failure("name a RISC-V ELF file to run. --help lists the options.");
    return options;
}
