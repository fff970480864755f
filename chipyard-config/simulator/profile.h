#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "elf_file.h"

using Functions = std::map<uint64_t, std::string>; // As ElfFile gives them.
using Stack = std::vector<const std::string *>;
using CyclesByStack = std::map<Stack, uint64_t>;

// A call that never returns, as a context switch is, would otherwise deepen the stack for good.
constexpr size_t MOST_CALLERS = 64;

bool is_call(uint32_t instruction);
// A line for each stack: its functions from the outermost, with ';' between, and its cycles.
void write_stacks(const CyclesByStack &cycles_in, const std::string &path);

// Gives each cycle to the next instruction that retires, under the calls and traps that led there.
class Profile {
public:
    void add_functions(const ElfFile &file);
    void observe(uint64_t pc, uint32_t instruction, bool is_trap, uint64_t cycles);
    void write(const std::string &path) const { write_stacks(cycles_in, path); }

private:
    const std::string *function_at(uint64_t pc) const;
    void unwind_to(uint64_t pc);

    Functions functions = {{0, ""}};
    Stack callers;
    std::vector<uint64_t> call_sites; // One for each caller.
    CyclesByStack cycles_in;
};
