#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "VTop.h"
#include "memory_port.h"
#include "observer.h"
#include "options.h"

class VerilatedVcdC;

// The design, its clock and its memory.
class Machine {
public:
    Machine(Ram &ram, const Options &options);
    ~Machine();

    void tick();

    // As the core would see memory, its cache included. The core runs on meanwhile.
    uint64_t read_word(uint64_t address);
    std::string read(uint64_t address, uint64_t size);
    void write_word(uint64_t address, uint64_t value, uint8_t mask = 0xff);
    void write(uint64_t address, const std::string &bytes);

    uint64_t cycle = 0;
    MemoryPort memory;
    Observer observer;

private:
    void open_waveform();
    void clock_edges();
    std::string transact(bool write, uint64_t address, unsigned log_size);

    const Options &options;
    VerilatedContext context;
    std::unique_ptr<VTop> top;
    std::shared_ptr<VerilatedVcdC> waveform;
};
