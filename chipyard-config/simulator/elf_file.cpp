#include "elf_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

static constexpr uint64_t LARGEST_FILE = 2 * Ram::SIZE;
static constexpr size_t LONGEST_NAME = 128; // A longer one is cut.

ElfFile::ElfFile(const std::string &file, Purpose purpose) : path(file)
{
    read_contents();
    if (contents.compare(0, SELFMAG, ELFMAG) != 0)
        throw Failure(path, " is not an ELF file. This target runs RISC-V programs, not scripts.");
    const auto header = record<Elf64_Ehdr>(0);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != EM_RISCV)
        throw Failure(path, " is not for 64-bit RISC-V. Build it with riscv64-unknown-elf-gcc.");
    if (header.e_type != ET_EXEC && purpose == Purpose::running)
        throw Failure(path, " is not an executable at a fixed address. Link it with -static.");
    read_segments(header, purpose);
    read_symbols(header);
    const auto start = physical(header.e_entry, 2);
    if (!start)
        throw Failure(path, " starts at ", hex(header.e_entry), ", where it loads nothing");
    entry_address = *start;
}

void ElfFile::read_contents()
{
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(path, error); // Refuses a pipe or a device.
    if (error)
        throw Failure("cannot read ", path, ": ", error.message());
    if (size > LARGEST_FILE)
        throw Failure(path, " is larger than the limit of 2 GiB");
    contents.resize(size);
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), size))
        throw Failure("cannot read ", path, ": ", std::strerror(errno));
}

void ElfFile::require_in_file(uint64_t offset, uint64_t size) const
{
    if (offset > contents.size() || size > contents.size() - offset)
        throw Failure(path, " is cut short or damaged: it points past its own end. Build it anew.");
}

template <typename Record> Record ElfFile::record(uint64_t offset, uint64_t index) const
{
    Record value;
    require_in_file(offset, (index + 1) * sizeof value);
    std::memcpy(&value, contents.data() + offset + index * sizeof value, sizeof value);
    return value;
}

void ElfFile::read_segments(const Elf64_Ehdr &header, Purpose purpose)
{
    for (unsigned index = 0; index < header.e_phnum; index++) {
        const auto segment = record<Elf64_Phdr>(header.e_phoff, index);
        if (segment.p_type != PT_LOAD || segment.p_memsz == 0)
            continue;
        require_in_file(segment.p_offset, segment.p_filesz);
        if (segment.p_filesz > segment.p_memsz)
            throw Failure(path, " is damaged: a segment is larger in the file than in memory");
        if (purpose == Purpose::running && !Ram::holds(segment.p_paddr, segment.p_memsz))
            throw Failure(path, " loads ", segment.p_memsz, " bytes at ", hex(segment.p_paddr),
                          ", but memory is the 1 GiB from ", hex(Ram::BASE),
                          ". Link it there, or at 0x80200000 for supervisor mode, with -Wl,-n.");
        segments.push_back(segment);
    }
}

void ElfFile::read_symbols(const Elf64_Ehdr &header)
{
    for (unsigned index = 0; index < header.e_shnum; index++) {
        const auto table = record<Elf64_Shdr>(header.e_shoff, index);
        if (table.sh_type != SHT_SYMTAB)
            continue;
        const auto names = record<Elf64_Shdr>(header.e_shoff, table.sh_link);
        require_in_file(names.sh_offset, names.sh_size);
        for (uint64_t number = 0; number < table.sh_size / sizeof(Elf64_Sym); number++) {
            const auto symbol = record<Elf64_Sym>(table.sh_offset, number);
            if (symbol.st_name >= names.sh_size || symbol.st_shndx == SHN_UNDEF)
                continue;
            const char *name = contents.data() + names.sh_offset + symbol.st_name;
            const size_t room = std::min(names.sh_size - symbol.st_name, LONGEST_NAME);
            const std::string text(name, strnlen(name, room));
            symbols[text] = symbol.st_value;
            note_if_code(header, symbol, text);
        }
        return; // A file has one such table at most.
    }
}

void ElfFile::note_if_code(const Elf64_Ehdr &header, const Elf64_Sym &symbol,
                           const std::string &name)
{
    if (symbol.st_shndx >= header.e_shnum || name.empty() || name[0] == '$' || name[0] == '.')
        return;
    const auto section = record<Elf64_Shdr>(header.e_shoff, symbol.st_shndx);
    if (!(section.sh_flags & SHF_EXECINSTR) || symbol.st_value - section.sh_addr >= section.sh_size)
        return;
    code_symbols.try_emplace(section.sh_addr + section.sh_size);
    // Assembly leaves its labels with no type, and so does the linker its marks.
    std::string &known = code_symbols[symbol.st_value];
    if (known.empty() || ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        known = name;
}

std::optional<uint64_t> ElfFile::physical(uint64_t address, uint64_t size) const
{
    for (const auto &segment : segments)
        for (uint64_t start : {segment.p_vaddr, segment.p_paddr})
            if (size <= segment.p_memsz && address - start <= segment.p_memsz - size)
                return segment.p_paddr + (address - start);
    return std::nullopt;
}

std::optional<uint64_t> ElfFile::variable(const std::string &name) const
{
    const auto symbol = symbols.find(name);
    if (symbol == symbols.end())
        return std::nullopt;
    const uint64_t address = physical(symbol->second, 8).value_or(symbol->second);
    if (address % 8 || !Ram::holds(address, 8))
        throw Failure(path, ": ", name, " must be in memory and aligned to 8 bytes");
    return address;
}

bool ElfFile::has_code(uint64_t linked_address, uint32_t instruction) const
{
    const uint64_t size = (instruction & 3) == 3 ? 4 : 2;
    for (const auto &segment : segments) {
        const uint64_t offset = linked_address - segment.p_vaddr;
        if (offset < segment.p_filesz && size <= segment.p_filesz - offset)
            return !std::memcmp(contents.data() + segment.p_offset + offset, &instruction, size);
    }
    return false;
}

bool ElfFile::overlaps(const ElfFile &other) const
{
    for (const auto &ours : segments)
        for (const auto &theirs : other.segments)
            if (ours.p_paddr < theirs.p_paddr + theirs.p_memsz &&
                theirs.p_paddr < ours.p_paddr + ours.p_memsz)
                return true;
    return false;
}

void ElfFile::load(Ram &ram) const
{
    for (const auto &segment : segments)
        std::memcpy(ram.at(segment.p_paddr), contents.data() + segment.p_offset, segment.p_filesz);
}
