#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "elf_file.h"

// Gives each cycle to the next instruction that retires, under the calls and traps that led there.
class Profile {
public:
    void add_functions(const ElfFile &file);
    void observe(uint64_t pc, uint32_t instruction, bool is_trap, uint64_t cycles);
    // A line for each stack: its functions from the outermost, with ';' between, and its cycles.
    void write(const std::string &path) const;

private:
    using Stack = std::vector<const std::string *>;

    const std::string *function_at(uint64_t pc) const;
    void unwind_to(uint64_t pc);

    std::map<uint64_t, std::string> functions = {{0, ""}};
    Stack callers;
    std::vector<uint64_t> call_sites; // One for each caller.
    std::map<Stack, uint64_t> cycles_in;
};
