#include "verif/tests/isa/generator/elf_image.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "verif/golden/config.h"

namespace d1::test {
namespace {

using std::string_view_literals::operator""sv;

constexpr auto kNames = "\0.text\0.symtab\0.strtab\0tohost\0fromhost\0"sv;

constexpr Elf64_Word Name(std::string_view name) { return kNames.find(name); }

enum Section : std::uint8_t { kNull, kText, kSymbols, kStrings, kSections };

// All of the file that comes before the segment.
struct Headers {
  Elf64_Ehdr file;
  Elf64_Phdr segment;
  std::array<Elf64_Shdr, kSections> sections;
  std::array<Elf64_Sym, 3> symbols;
  std::array<char, 64> names;
};

Elf64_Sym HtifSymbol(std::string_view name, std::uint64_t address) {
  return {Name(name), ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT), STV_DEFAULT, kText, address, 8};
}

}  // namespace

std::vector<std::uint8_t> MakeElf(std::span<const std::uint8_t> memory, std::uint64_t tohost,
                                  std::uint64_t fromhost) {
  using golden::kSramBase;
  Headers headers{};
  headers.file = {
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_EXEC,
      .e_machine = EM_RISCV,
      .e_version = EV_CURRENT,
      .e_entry = kSramBase,
      .e_phoff = offsetof(Headers, segment),
      .e_shoff = offsetof(Headers, sections),
      .e_flags = EF_RISCV_FLOAT_ABI_SINGLE,
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_phentsize = sizeof(Elf64_Phdr),
      .e_phnum = 1,
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = kSections,
      .e_shstrndx = kStrings};
  headers.segment = {.p_type = PT_LOAD,
                     .p_flags = PF_R | PF_W | PF_X,
                     .p_offset = sizeof headers,
                     .p_vaddr = kSramBase,
                     .p_paddr = kSramBase,
                     .p_filesz = memory.size(),
                     .p_memsz = memory.size(),
                     .p_align = 8};

  const auto section = [&](Section number, std::string_view name, Elf64_Word type,
                           std::size_t offset, std::size_t size) -> Elf64_Shdr& {
    Elf64_Shdr& header = headers.sections[number];
    header.sh_name = Name(name);
    header.sh_type = type;
    header.sh_offset = offset;
    header.sh_size = size;
    return header;
  };
  Elf64_Shdr& text = section(kText, ".text", SHT_PROGBITS, sizeof headers, memory.size());
  text.sh_flags = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR;
  text.sh_addr = kSramBase;
  Elf64_Shdr& symbols =
      section(kSymbols, ".symtab", SHT_SYMTAB, offsetof(Headers, symbols), sizeof headers.symbols);
  symbols.sh_link = kStrings;
  symbols.sh_info = 1;  // The first global symbol.
  symbols.sh_entsize = sizeof(Elf64_Sym);
  section(kStrings, ".strtab", SHT_STRTAB, offsetof(Headers, names), kNames.size());

  headers.symbols = {Elf64_Sym{}, HtifSymbol("tohost", tohost), HtifSymbol("fromhost", fromhost)};
  std::ranges::copy(kNames, headers.names.begin());

  std::vector<std::uint8_t> file(sizeof headers + memory.size());
  std::memcpy(file.data(), &headers, sizeof headers);
  std::ranges::copy(memory, file.begin() + sizeof headers);
  return file;
}

}  // namespace d1::test
