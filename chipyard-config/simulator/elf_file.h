#pragma once

#include <elf.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ram.h"

// A RISC-V executable that fits in memory. Every address that it gives is physical.
class ElfFile {
public:
    enum class Purpose { running, symbols }; // For its symbols alone, it may lie anywhere.

    explicit ElfFile(const std::string &path, Purpose purpose = Purpose::running);

    uint64_t entry() const { return entry_address; }
    std::optional<uint64_t> variable(const std::string &name) const; // Of 8 bytes.
    // By their linked addresses. An empty name marks the end of a section of code.
    const std::map<uint64_t, std::string> &functions() const { return code_symbols; }
    bool has_code(uint64_t linked_address, uint32_t instruction) const;
    bool overlaps(const ElfFile &other) const;
    void load(Ram &ram) const;

    const std::string path;

private:
    template <typename Record> Record record(uint64_t offset, uint64_t index = 0) const;
    void require_in_file(uint64_t offset, uint64_t size) const;
    void read_contents();
    void read_segments(const Elf64_Ehdr &header, Purpose purpose);
    void read_symbols(const Elf64_Ehdr &header);
    void note_if_code(const Elf64_Ehdr &header, const Elf64_Sym &symbol, const std::string &name);
    std::optional<uint64_t> physical(uint64_t address, uint64_t size) const;

    std::string contents;
    std::vector<Elf64_Phdr> segments;
    std::map<std::string, uint64_t> symbols;
    std::map<uint64_t, std::string> code_symbols;
    uint64_t entry_address;
};
