#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "machine.h"

struct Mailbox {
    uint64_t tohost;
    std::optional<uint64_t> fromhost;
};

// The host's side of HTIF: printing, the program's arguments, its exit, and warming the cache.
//
// Polling `tohost` would take cycles from the core's cache at times that no program can foresee.
// But each look leaves the core without the right to write that line, so it must fetch the line
// before it can leave a message. The host looks only after such a fetch.
class Host {
public:
    Host(Machine &machine, std::vector<Mailbox> mailboxes, std::vector<std::string> arguments);

    uint64_t run_to_exit(); // Returns the program's exit code.

private:
    void look(const Mailbox &mailbox);
    int64_t system_call(uint64_t address);
    int64_t write_arguments(uint64_t address, uint64_t room);

    Machine &machine;
    const std::vector<Mailbox> mailboxes;
    const std::vector<std::string> arguments;
    std::optional<uint64_t> next_look, exit_code;
};
