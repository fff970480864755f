#include "profile.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "failure.h"

bool is_call(uint32_t instruction)
{
    constexpr unsigned JAL = 0x6f, JALR = 0x67, RA = 1, T0 = 5;
    const unsigned opcode = instruction & 0x7f, named_register = instruction >> 7 & 31;
    if (opcode == JAL || opcode == JALR)
        return named_register == RA || named_register == T0;
    return (instruction & 0xf07f) == 0x9002 && named_register; // c.jalr
}

void Profile::add_functions(const ElfFile &file)
{
    for (const auto &[address, name] : file.functions())
        if (!name.empty() || !functions.count(address))
            functions[address] = name;
}

const std::string *Profile::function_at(uint64_t pc) const
{
    return &std::prev(functions.upper_bound(pc))->second;
}

// A return is known by where it lands, so that mret, longjmp and a switch all count.
void Profile::unwind_to(uint64_t pc)
{
    for (size_t depth = call_sites.size(); depth-- > 0;) {
        if (pc - call_sites[depth] <= 4 && function_at(pc) == callers[depth]) {
            callers.resize(depth);
            call_sites.resize(depth);
            return;
        }
    }
}

void Profile::observe(uint64_t pc, uint32_t instruction, bool is_trap, uint64_t cycles)
{
    unwind_to(pc);
    callers.push_back(function_at(pc));
    cycles_in[callers] += cycles;
    if ((is_trap || is_call(instruction)) && callers.size() <= MOST_CALLERS)
        call_sites.push_back(pc);
    else
        callers.pop_back();
}

void write_stacks(const CyclesByStack &cycles_in, const std::string &path)
{
    std::ofstream file(path);
    for (const auto &[stack, cycles] : cycles_in) {
        const char *separator = "";
        for (const std::string *name : stack) {
            file << separator << (name->empty() ? "[unknown]" : *name);
            separator = ";";
        }
        file << ' ' << cycles << '\n';
    }
    if (!file.flush())
        throw Failure("cannot write ", path, ": ", std::strerror(errno));
}
