#include "machine.h"

#if VM_TRACE
#include <verilated_vcd_c.h>
#endif

static constexpr unsigned RESET_CYCLES = 16;

Machine::Machine(Ram &ram, const Options &options)
    : memory(ram, options), observer(options), options(options)
{
    context.traceEverOn(!options.waveform.empty());
    context.commandArgs(0, static_cast<char **>(nullptr));
    top = std::make_unique<VTop>(&context);
    top->host_request_valid = top->memory_response_valid = false;
    top->host_response_ready = top->reset = true;
    for (unsigned count = 0; count < RESET_CYCLES; count++)
        clock_edges();
    top->reset = false;
    if (!options.waveform.empty())
        open_waveform();
}

Machine::~Machine()
{
    top->final();
}

void Machine::open_waveform()
{
#if VM_TRACE
    waveform = std::make_shared<VerilatedVcdC>();
    top->trace(waveform.get(), 99);
    waveform->open(options.waveform.c_str());
    if (!waveform->isOpen())
        throw Failure("cannot write ", options.waveform);
#else
    throw Failure("this build cannot write a waveform. Use target.waveform=true, or WAVEFORM=1.");
#endif
}

void Machine::clock_edges()
{
    for (bool level : {false, true}) {
        top->clock = level;
        top->eval();
#if VM_TRACE
        if (waveform && cycle >= options.record_from)
            waveform->dump(2 * cycle + level);
#endif
    }
}

void Machine::tick()
{
    if (cycle == options.max_cycles)
        throw Failure("the program did not end within ", cycle, " cycles. ", observer.whereabouts(),
                      " If it is not hung, raise max_cycles.");
    if (top->retired_valid)
        observer.observe(*top, cycle);
    memory.serve(*top, cycle);
    clock_edges();
    cycle++;
}

std::string Machine::transact(bool write, uint64_t address, unsigned log_size)
{
    if (!Ram::holds(address, 1 << log_size))
        throw Failure("a request through tohost names ", hex(address), ", which is not in memory");
    top->host_request_bits_write = write;
    top->host_request_bits_address = address;
    top->host_request_bits_logSize = log_size;
    top->host_request_valid = true;
    while (top->host_request_valid) {
        const bool accepted = top->host_request_ready;
        tick();
        top->host_request_valid = !accepted;
    }
    std::string bytes;
    while (bytes.size() < 1u << log_size) {
        if (top->host_response_valid)
            bytes.append(reinterpret_cast<const char *>(&top->host_response_bits_data), 8);
        tick();
    }
    return bytes;
}

uint64_t Machine::read_word(uint64_t address)
{
    uint64_t value;
    transact(false, address, 3).copy(reinterpret_cast<char *>(&value), 8);
    return value;
}

std::string Machine::read(uint64_t address, uint64_t size)
{
    if (size && !Ram::holds(address, size))
        throw Failure("a request through tohost names ", size, " bytes at ", hex(address),
                      ", which are not in memory");
    const uint64_t skipped = address % LINE_BYTES;
    std::string lines;
    while (size && lines.size() < skipped + size)
        lines += transact(false, address - skipped + lines.size(), 6);
    return size ? lines.substr(skipped, size) : lines;
}

void Machine::write_word(uint64_t address, uint64_t value, uint8_t mask)
{
    top->host_request_bits_data = value;
    top->host_request_bits_mask = mask;
    transact(true, address, 3);
}

void Machine::write(uint64_t address, const std::string &bytes)
{
    for (size_t next = 0; next < bytes.size();) {
        const uint64_t word = (address + next) & ~7ull;
        uint64_t value = 0;
        uint8_t mask = 0;
        for (unsigned byte = (address + next) % 8; byte < 8 && next < bytes.size(); byte++) {
            value |= uint64_t(uint8_t(bytes[next++])) << 8 * byte;
            mask |= 1 << byte;
        }
        write_word(word, value, mask);
    }
}
