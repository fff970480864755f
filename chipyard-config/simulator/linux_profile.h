#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "elf_file.h"
#include "profile.h"

struct Retired {
    uint64_t pc;
    uint32_t instruction;
    bool is_trap, is_users;
};

// A profile of Linux and its programs. A resumed task is deep in calls that nobody saw it make, so
// its callers are learnt afterwards, as it returns to them.
class LinuxProfile {
public:
    explicit LinuxProfile(const std::vector<std::string> &paths); // vmlinux, and then programs.

    void add_firmware(const ElfFile &file);
    void observe(const Retired &retired, uint64_t cycles);
    void write(const std::string &path);

private:
    const std::string *function_at(const Retired &retired) const;
    void follow_marks(uint32_t instruction);
    void return_to(uint64_t pc, const std::string *function);
    void lose_track();

    Functions privileged = {{0, ""}};
    std::vector<ElfFile> programs;
    Stack callers;
    std::vector<uint64_t> call_sites;
    CyclesByStack finished, under_unknown_callers;
    const std::string *last_function = nullptr;
    bool has_returned = false, is_recording = true, has_begun = false;
};
