#include "linux_profile.h"

#include "failure.h"

// As in benchmarks/simulated/marks.h.
enum : uint32_t { MARK_CONTROL = 0xc0102073, MARK_BEGIN = 0xc0103073, MARK_END = 0xc0106073 };

static const std::string UNKNOWN;

static bool is_return(uint32_t instruction)
{
    enum : uint32_t { RET = 0x8067, JR_T0 = 0x28067, SRET = 0x10200073, MRET = 0x30200073 };
    enum : uint16_t { COMPRESSED_RET = 0x8082, COMPRESSED_JR_T0 = 0x8282 };
    const uint16_t half = instruction;
    return half == COMPRESSED_RET || half == COMPRESSED_JR_T0 || instruction == RET ||
           instruction == JR_T0 || instruction == SRET || instruction == MRET;
}

LinuxProfile::LinuxProfile(const std::vector<std::string> &paths)
{
    for (const std::string &path : paths) {
        try {
            programs.emplace_back(path, ElfFile::Purpose::symbols);
        } catch (const Failure &) {
            continue; // A recipe's product may be a script, or data.
        }
        for (const auto &[address, name] : programs.back().functions())
            if (int64_t(address) < 0)
                privileged[address] = name;
    }
}

void LinuxProfile::add_firmware(const ElfFile &file)
{
    for (const auto &[address, name] : file.functions())
        privileged[address] = name;
}

// Static programs share their addresses, so the instruction itself says which one is running.
const std::string *LinuxProfile::function_at(const Retired &retired) const
{
    if (!retired.is_users)
        return &std::prev(privileged.upper_bound(retired.pc))->second;
    for (const ElfFile &program : programs) {
        const auto next = program.functions().upper_bound(retired.pc);
        if (next != program.functions().begin() && program.has_code(retired.pc, retired.instruction))
            return &std::prev(next)->second;
    }
    return &UNKNOWN;
}

// Where a program marks what it counts, that alone is recorded. Otherwise the whole step is.
void LinuxProfile::follow_marks(uint32_t instruction)
{
    if (instruction == MARK_BEGIN && !has_begun) {
        finished.clear();
        under_unknown_callers.clear();
        has_begun = true;
    }
    if (instruction == MARK_BEGIN || instruction == MARK_END || instruction == MARK_CONTROL)
        is_recording = instruction == MARK_BEGIN;
}

void LinuxProfile::lose_track()
{
    for (const auto &[stack, cycles] : under_unknown_callers)
        finished[stack] += cycles;
    under_unknown_callers.clear();
    callers.clear();
    call_sites.clear();
}

void LinuxProfile::return_to(uint64_t pc, const std::string *function)
{
    if (*last_function == "__switch_to") // It returns in another task.
        return lose_track();
    for (size_t depth = call_sites.size(); depth-- > 0;) {
        if (pc - call_sites[depth] <= 4) {
            callers.resize(depth);
            call_sites.resize(depth);
            return;
        }
    }
    if (!callers.empty()) // As when a signal is delivered, or a program replaced.
        return lose_track();
    CyclesByStack deeper;
    for (const auto &[stack, cycles] : under_unknown_callers) {
        Stack whole = stack;
        if (whole.size() < MOST_CALLERS)
            whole.insert(whole.begin(), function);
        deeper[whole] += cycles;
    }
    under_unknown_callers = std::move(deeper);
}

void LinuxProfile::observe(const Retired &retired, uint64_t cycles)
{
    const std::string *function = function_at(retired);
    if (has_returned)
        return_to(retired.pc, function);
    if (retired.is_trap)
        follow_marks(retired.instruction);
    callers.push_back(function);
    if (is_recording)
        under_unknown_callers[callers] += cycles;
    if ((retired.is_trap || is_call(retired.instruction)) && callers.size() <= MOST_CALLERS)
        call_sites.push_back(retired.pc);
    else
        callers.pop_back();
    has_returned = !retired.is_trap && is_return(retired.instruction);
    last_function = function;
}

void LinuxProfile::write(const std::string &path)
{
    lose_track();
    write_stacks(finished, path);
}
