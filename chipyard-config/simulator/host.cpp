#include "host.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

// Long enough for the line to reach the core, and for its store to be done.
static constexpr uint64_t LOOK_DELAY = 64;

enum : uint64_t { SYSTEM_CALLS = 0x0000, CONSOLE_OUTPUT = 0x0101 }; // The device and the command.
enum : uint64_t { CALL_WRITE = 64, CALL_EXIT = 93, CALL_ARGUMENTS = 2011 };
// No other host has these.
enum : uint64_t { CALL_WARM_RANGE = 0x5343'0000, CALL_WARM_LIST, CALL_PRESUME_WARM };

Host::Host(Machine &machine, std::vector<Mailbox> boxes, std::vector<std::string> arguments)
    : machine(machine), mailboxes(std::move(boxes)), arguments(std::move(arguments))
{
    machine.memory.on_line_read = [this](uint64_t address, uint64_t cycle) {
        for (const Mailbox &mailbox : mailboxes)
            if (address / LINE_BYTES == mailbox.tohost / LINE_BYTES)
                next_look = cycle + LOOK_DELAY;
    };
}

uint64_t Host::run_to_exit()
{
    while (!exit_code) {
        machine.tick();
        machine.observer.require_progress(machine.cycle);
        if (next_look && machine.cycle >= *next_look) {
            next_look.reset();
            for (const Mailbox &mailbox : mailboxes)
                look(mailbox);
        }
    }
    return *exit_code;
}

static void print(FILE *stream, const std::string &bytes)
{
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream) < bytes.size() || std::fflush(stream))
        throw Failure("cannot write the program's output: ", std::strerror(errno));
}

void Host::look(const Mailbox &mailbox)
{
    const uint64_t message = machine.read_word(mailbox.tohost);
    const uint64_t kind = message >> 48, payload = message << 16 >> 16;
    if (message == 0)
        return;
    if (kind == SYSTEM_CALLS && payload & 1) {
        exit_code = payload >> 1;
        return;
    }
    machine.write_word(mailbox.tohost, 0);
    if (kind == CONSOLE_OUTPUT) {
        print(stdout, std::string(1, char(payload)));
    } else if (kind == SYSTEM_CALLS && payload % 8 == 0) {
        machine.write_word(payload, system_call(payload));
        if (mailbox.fromhost)
            machine.write_word(*mailbox.fromhost, 1);
    } else {
        throw Failure("tohost was given ", hex(message), ", which is no request that it knows. ",
                      machine.observer.whereabouts());
    }
}

// Nothing here reaches the host's files: all that leaves the machine is what it prints.
int64_t Host::system_call(uint64_t address)
{
    uint64_t words[4];
    machine.read(address, sizeof words).copy(reinterpret_cast<char *>(words), sizeof words);
    switch (words[0]) {
    case CALL_WRITE:
        if (words[1] != 1 && words[1] != 2)
            return -EBADF;
        print(words[1] == 1 ? stdout : stderr, machine.read(words[2], words[3]));
        return words[3];
    case CALL_EXIT:
        exit_code = words[1];
        return 0;
    case CALL_ARGUMENTS:
        return write_arguments(words[1], words[2]);
    case CALL_WARM_RANGE:
        return machine.memory.warm_range(words[1], words[2]) ? 0 : -EFAULT;
    case CALL_WARM_LIST:
        return machine.memory.warm_list(words[1], words[2], words[3]) ? 0 : -EFAULT;
    case CALL_PRESUME_WARM:
        machine.memory.presume_warm();
        return 0;
    default:
        return -ENOSYS;
    }
}

// argc, argv with its null, an empty environment, and then the texts.
int64_t Host::write_arguments(uint64_t address, uint64_t room)
{
    std::vector<uint64_t> words = {arguments.size()};
    const uint64_t texts_offset = 8 * (arguments.size() + 3);
    std::string texts;
    for (const std::string &argument : arguments) {
        words.push_back(address + texts_offset + texts.size());
        texts += argument + '\0';
    }
    words.resize(words.size() + 2);
    if (texts_offset + texts.size() > room)
        return -ENOMEM;
    machine.write(address, std::string(reinterpret_cast<char *>(words.data()), texts_offset));
    machine.write(address + texts_offset, texts);
    return 0;
}
