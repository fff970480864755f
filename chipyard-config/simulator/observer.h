#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "VTop.h"
#include "linux_profile.h"
#include "options.h"
#include "profile.h"

// Follows the instructions that retire: counts, traces and profiles them, and notices a trap that
// repeats.
class Observer {
public:
    explicit Observer(const Options &options);

    void observe(const VTop &top, uint64_t cycle);
    void add_functions(const ElfFile &file);
    void require_progress(uint64_t cycle) const;
    void finish();
    std::string whereabouts() const;

    uint64_t instructions = 0;

private:
    struct Trap {
        uint64_t pc, tval;
        unsigned cause;
    };

    void write_line(const VTop &top, uint64_t cycle);

    const Options &options;
    Profile profile;
    std::optional<LinuxProfile> linux_profile; // In its place, where there are `symbols`.
    std::unique_ptr<FILE, int (*)(FILE *)> trace;
    uint64_t pc = 0, last_cycle = 0;
    unsigned privilege = 3;
    std::optional<Trap> first_trap; // Since an instruction last retired.
    unsigned traps_in_a_row = 0;
};
