#include "sim/machine/program.h"

#include <fmt/core.h>
#include <libelf.h>

#include <algorithm>
#include <memory>

#include "sim/machine/compressed_code.h"
#include "sim/support/error.h"
#include "sim/support/files.h"

namespace d1::sim {
namespace {

class ElfReader {
 public:
  ElfReader(std::string image, const std::string& name) : image_(std::move(image)) {
    program_.name = name;
  }

  Program Read() && {
    Open();
    ReadSections();
    ReadSegments();
    if ((header_->e_flags & EF_RISCV_RVC) != 0) RefuseCompressedCode();
    return std::move(program_);
  }

 private:
  [[noreturn]] void Refuse(std::string_view cause) const {
    throw BadInput(fmt::format("{}: {}", program_.name, cause));
  }

  template <typename T>
  T* Checked(T* libelf_result) const {
    if (libelf_result == nullptr) Refuse(fmt::format("damaged ELF file: {}", elf_errmsg(-1)));
    return libelf_result;
  }

  void RequireBytes(std::uint64_t offset, std::uint64_t size, std::string_view part) const {
    if (size != 0 && (offset > image_.size() || size > image_.size() - offset)) {
      Refuse(fmt::format("truncated ELF file: its {} bytes do not hold {}", image_.size(), part));
    }
  }

  void Open() {
    if (image_.empty()) Refuse("the file is empty");
    if (!image_.starts_with(ELFMAG)) Refuse("not an ELF file; compile programs with d1cc");
    RequireBytes(0, sizeof(Elf64_Ehdr), "the header");
    if (image_[EI_CLASS] != ELFCLASS64) Refuse("a 32-bit ELF file; the node runs 64-bit RISC-V");
    if (image_[EI_DATA] != ELFDATA2LSB) Refuse("a big-endian ELF file; the node is little-endian");

    elf_version(EV_CURRENT);
    elf_.reset(Checked(elf_memory(image_.data(), image_.size())));
    header_ = Checked(elf64_getehdr(elf_.get()));
    if (header_->e_machine != EM_RISCV) {
      Refuse(fmt::format("not a RISC-V ELF file (its machine is {}); compile programs with d1cc",
                         header_->e_machine));
    }
    if (header_->e_type != ET_EXEC) {
      Refuse("not a statically linked executable; link programs with d1cc");
    }
    // libelf takes a table that is cut short for an empty one.
    RequireBytes(header_->e_phoff, header_->e_phnum * sizeof(Elf64_Phdr), "the segment table");
    RequireBytes(header_->e_shoff, header_->e_shnum * sizeof(Elf64_Shdr), "the section table");
    program_.entry = header_->e_entry;
  }

  void ReadSections() {
    for (Elf_Scn* section = elf_nextscn(elf_.get(), nullptr); section != nullptr;
         section = elf_nextscn(elf_.get(), section)) {
      const Elf64_Shdr* header = Checked(elf64_getshdr(section));
      if (header->sh_type != SHT_NOBITS) {
        RequireBytes(header->sh_offset, header->sh_size, "a section");
      }
      if ((header->sh_flags & SHF_ALLOC) != 0 && header->sh_size != 0) {
        first_section_offset_ =
            std::min(first_section_offset_.value_or(header->sh_offset), header->sh_offset);
      }
      if (header->sh_type == SHT_SYMTAB) {
        ReadSymbols(*Checked(elf_getdata(section, nullptr)), header->sh_link);
      }
    }
  }

  void ReadSymbols(const Elf_Data& table, std::size_t names) {
    const std::span entries(static_cast<const Elf64_Sym*>(table.d_buf),
                            table.d_size / sizeof(Elf64_Sym));
    for (const Elf64_Sym& entry : entries) {
      const unsigned type = ELF64_ST_TYPE(entry.st_info);
      if (entry.st_shndx == SHN_UNDEF || type > STT_FUNC) continue;
      const std::string name = Checked(elf_strptr(elf_.get(), names, entry.st_name));
      // The assembler's own marks and labels.
      if (name.empty() || name.starts_with('$') || name.starts_with(".L")) continue;
      if (type == STT_FUNC) functions_.push_back(entry.st_value);

      // Locals come first in the table, so a global takes the place of its namesakes.
      const bool ambiguous =
          ELF64_ST_BIND(entry.st_info) == STB_LOCAL && program_.symbols.contains(name);
      program_.symbols[name] = {
          .address = entry.st_value, .size = entry.st_size, .ambiguous = ambiguous};
    }
  }

  void ReadSegments() {
    if (header_->e_phnum == 0) Refuse("the ELF file has nothing to load");
    for (const Elf64_Phdr& header :
         std::span(Checked(elf64_getphdr(elf_.get())), header_->e_phnum)) {
      if (header.p_type != PT_LOAD) continue;
      RequireBytes(header.p_offset, header.p_filesz, "a segment");
      if (header.p_filesz > header.p_memsz) Refuse("damaged ELF file: a segment overflows itself");
      // Linkers map the file's own headers just below the first section, often outside memory.
      const std::uint64_t skip =
          header.p_offset == 0 ? std::min(first_section_offset_.value_or(0), header.p_filesz) : 0;
      if (header.p_memsz == skip) continue;
      Segment& segment = program_.segments.emplace_back();
      segment.address = header.p_paddr + skip;
      segment.size = header.p_memsz - skip;
      if (header.p_filesz > skip) {
        const char* first = image_.data() + header.p_offset;
        segment.bytes.assign(first + skip, first + header.p_filesz);
      }
    }
    if (program_.segments.empty()) Refuse("the ELF file has nothing to load");
  }

  void RefuseCompressedCode() {
    functions_.push_back(program_.entry);
    if (const auto address = FindCompressedCode(program_.segments, functions_)) {
      Refuse(fmt::format("has compressed instructions, as at {}; build it with -march={}",
                         program_.Describe(*address), kMarch));
    }
  }

  std::string image_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  const Elf64_Ehdr* header_ = nullptr;
  std::optional<std::uint64_t> first_section_offset_;
  std::vector<std::uint64_t> functions_;
  Program program_;
};

}  // namespace

Program Program::FromFile(const std::string& path) {
  return ElfReader(ReadFile(path), path).Read();
}

Program Program::FromElf(std::span<const std::uint8_t> image, const std::string& name) {
  return ElfReader(std::string(image.begin(), image.end()), name).Read();
}

std::optional<Symbol> Program::FindSymbol(std::string_view symbol) const {
  const auto found = symbols.find(symbol);
  if (found == symbols.end()) return std::nullopt;
  return found->second;
}

Symbol Program::RequireSymbol(std::string_view symbol) const {
  const std::optional<Symbol> found = FindSymbol(symbol);
  if (!found) throw BadInput(fmt::format("{} has no symbol '{}'", name, symbol));
  if (found->ambiguous) {
    throw BadInput(fmt::format("{} has several static symbols '{}'", name, symbol));
  }
  return *found;
}

std::string Program::Locate(std::uint64_t address) const {
  const bool loaded = std::ranges::any_of(
      segments, [&](const Segment& segment) { return address - segment.address < segment.size; });
  if (!loaded) return {};
  // The nearest symbol that covers the address. An assembly label has no size, and covers all
  // after.
  const std::pair<const std::string, Symbol>* nearest = nullptr;
  for (const auto& entry : symbols) {
    const Symbol& symbol = entry.second;
    if (symbol.address > address) continue;
    if (symbol.size != 0 && address - symbol.address >= symbol.size) continue;
    if (nearest == nullptr || std::pair(symbol.address, symbol.size) >
                                  std::pair(nearest->second.address, nearest->second.size)) {
      nearest = &entry;
    }
  }
  if (nearest == nullptr) return {};
  const std::uint64_t offset = address - nearest->second.address;
  return offset == 0 ? nearest->first : fmt::format("{}+{:#x}", nearest->first, offset);
}

std::string Program::Describe(std::uint64_t address) const {
  const std::string place = Locate(address);
  return place.empty() ? fmt::format("{:#x}", address) : fmt::format("{:#x} <{}>", address, place);
}

}  // namespace d1::sim
