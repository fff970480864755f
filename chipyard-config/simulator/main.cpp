#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "elf_file.h"
#include "host.h"
#include "machine.h"
#include "options.h"

static constexpr int FAILURE_STATUS = 125;

static void set_variable(Ram &ram, const ElfFile &file, const std::string &name, uint64_t value)
{
    if (const auto address = file.variable(name))
        std::memcpy(ram.at(*address), &value, sizeof value);
}

static ElfFile firmware_for(const ElfFile &program, const Options &options)
{
    if (options.firmware.empty())
        throw Failure(program.path, " starts at ", hex(program.entry()), ", and the core at ",
                      hex(Ram::BASE), ". Link it there, or give --firmware to start it.");
    ElfFile firmware(options.firmware);
    if (firmware.entry() != Ram::BASE || !firmware.variable("firmware_payload"))
        throw Failure(firmware.path, " is not firmware: that starts at ", hex(Ram::BASE),
                      " and has a variable firmware_payload");
    if (firmware.overlaps(program))
        throw Failure(program.path, " overlaps the firmware. Link it at 0x80200000 for supervisor "
                      "mode, or make it start at ", hex(Ram::BASE), " for machine mode.");
    return firmware;
}

static std::vector<Mailbox> load(Ram &ram, const Options &options, Machine &machine)
{
    std::vector<ElfFile> files = {ElfFile(options.command[0])};
    const uint64_t entry = files[0].entry();
    if (entry != Ram::BASE)
        files.push_back(firmware_for(files[0], options));
    std::vector<Mailbox> mailboxes;
    for (const ElfFile &file : files) {
        file.load(ram);
        machine.observer.add_functions(file);
        set_variable(ram, file, "simulator_seed", options.seed);
        set_variable(ram, file, "simulator_zeroed_memory", true);
        set_variable(ram, file, "simulator_warms_cache", true);
        if (const auto tohost = file.variable("tohost"))
            mailboxes.push_back({*tohost, file.variable("fromhost")});
    }
    if (entry != Ram::BASE)
        set_variable(ram, files[1], "firmware_payload", entry);
    if (mailboxes.empty())
        throw Failure(files[0].path, " has no symbol tohost, so it could never end. "
                      "Define it, and do not strip the file.");
    return mailboxes;
}

static int simulate(const Options &options)
{
    Ram ram;
    Machine machine(ram, options);
    const std::vector<Mailbox> mailboxes = load(ram, options, machine);
    // The name alone, so that where the file lies does not change what the program does.
    std::vector<std::string> arguments = options.command;
    arguments[0] = std::filesystem::path(arguments[0]).filename();

    const std::clock_t started = std::clock();
    const uint64_t code = Host(machine, mailboxes, arguments).run_to_exit();
    const double seconds = double(std::clock() - started) / CLOCKS_PER_SEC;
    machine.observer.finish();

    if (options.print_speed)
        std::printf("metric: cycles_per_second %.0f 1/s\n", machine.cycle / seconds);
    std::fprintf(stderr, "simulator: exit code %" PRIu64 " after %" PRIu64 " cycles and %" PRIu64
                 " instructions\n", code, machine.cycle, machine.observer.instructions);
    return std::min<uint64_t>(code, FAILURE_STATUS - 1);
}

int main(int argc, char **argv)
{
    try {
        return simulate(parse_options(argc, argv));
    } catch (const Failure &failure) {
        std::fprintf(stderr, "simulator: %s\n", failure.what());
        return FAILURE_STATUS;
    }
}
