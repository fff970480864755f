#include "observer.h"

#include <cerrno>
#include <cinttypes>
#include <cstring>

#include "failure.h"

// A trap may lead to one in the supervisor, and that to one in the firmware, but no further.
static constexpr unsigned MOST_TRAPS_IN_A_ROW = 8;
static const char PRIVILEGES[] = "US?M";

Observer::Observer(const Options &options) : options(options), trace(nullptr, std::fclose)
{
    if (!options.profile.empty() && !options.symbols.empty())
        linux_profile.emplace(options.symbols);
    if (options.trace.empty())
        return;
    trace.reset(std::fopen(options.trace.c_str(), "w"));
    if (!trace)
        throw Failure("cannot write ", options.trace, ": ", std::strerror(errno));
}

void Observer::add_functions(const ElfFile &file)
{
    profile.add_functions(file);
    if (linux_profile)
        linux_profile->add_firmware(file);
}

void Observer::require_progress(uint64_t cycle) const
{
    if (options.max_stall && cycle - last_cycle > options.max_stall)
        throw Failure("the core has stalled for ", options.max_stall, " cycles. ", whereabouts());
}

void Observer::observe(const VTop &top, uint64_t cycle)
{
    pc = top.retired_pc;
    privilege = top.retired_privilege;
    if (linux_profile)
        linux_profile->observe({pc, top.retired_instruction, bool(top.retired_trap), privilege == 0},
                               cycle - last_cycle);
    else if (!options.profile.empty())
        profile.observe(pc, top.retired_instruction, top.retired_trap, cycle - last_cycle);
    last_cycle = cycle;
    if (trace && cycle >= options.record_from)
        write_line(top, cycle);
    if (!top.retired_trap) {
        instructions++;
        traps_in_a_row = 0;
    } else if (traps_in_a_row++ == 0) {
        first_trap = Trap{pc, top.retired_tval, top.retired_cause};
    } else if (traps_in_a_row > MOST_TRAPS_IN_A_ROW) {
        throw Failure("unexpected trap with cause ", first_trap->cause, " at pc ",
                      hex(first_trap->pc), ", tval ", hex(first_trap->tval), ". Its handler at ",
                      hex(pc), " cannot run either (cause ", unsigned(top.retired_cause), ").");
    }
}

void Observer::write_line(const VTop &top, uint64_t cycle)
{
    std::fprintf(trace.get(), "%" PRIu64 " %c %016" PRIx64, cycle, PRIVILEGES[privilege], pc);
    if (top.retired_trap && top.retired_interrupt)
        std::fprintf(trace.get(), " interrupt %u\n", top.retired_cause);
    else if (top.retired_trap)
        std::fprintf(trace.get(), " trap %u %016" PRIx64 "\n", top.retired_cause, top.retired_tval);
    else
        std::fprintf(trace.get(), " %08x\n", top.retired_instruction);
}

void Observer::finish()
{
    if (linux_profile)
        linux_profile->write(options.profile);
    else if (!options.profile.empty())
        profile.write(options.profile);
    if (trace && (std::fflush(trace.get()) || std::ferror(trace.get())))
        throw Failure("cannot write ", options.trace, ": ", std::strerror(errno));
}

std::string Observer::whereabouts() const
{
    return "Its last instruction was at pc " + hex(pc) + " in " + PRIVILEGES[privilege] +
           "-mode, in cycle " + std::to_string(last_cycle) + ".";
}
