#include "verif/lockstep/memory_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "verif/golden/bits.h"

namespace d1::lockstep {
namespace {

using golden::kSramBase;
using golden::LowMask;

constexpr std::array<const char*, kReadPorts> kReadNames = {"MXU read", "MXU read", "fetch",
                                                            "host read"};
constexpr std::array<const char*, kWritePorts> kWriteNames = {"MXU write", "host write"};

}  // namespace

MemoryChecker::MemoryChecker(golden::State& state, const Reporter& reporter, MatrixChecker& matrix,
                             VectorChecker& vectors, MeshChecker& mesh)
    : state_(state),
      reporter_(reporter),
      matrix_(matrix),
      vectors_(vectors),
      mesh_(mesh),
      written_until_(state.config.sram_bytes / 4) {}

void MemoryChecker::ExpectHostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  last_host_activity_ = reporter_.now();
  const unsigned line_bytes = state_.config.line_bytes;
  while (!bytes.empty()) {
    const unsigned first = address % line_bytes;
    const unsigned size = std::min<std::uint64_t>(line_bytes - first, bytes.size());
    LineRecord& line = host_writes_.emplace_back();
    line.offset = address - first - kSramBase;
    line.mask = LowMask(size) << first;
    std::ranges::copy(bytes.first(size), line.data.begin() + first);
    address += size;
    bytes = bytes.subspan(size);
  }
}

void MemoryChecker::BeginCycle(const ScalarRecord& scalar) {
  scalar_ = scalar.valid ? &scalar : nullptr;
  if (scalar.valid && state_.sram.Contains(kSramBase + scalar.offset, 8)) {
    scalar_word_ = state_.sram.Load<std::uint64_t>(kSramBase + scalar.offset);
  }
}

void MemoryChecker::OnAccess(const Site& site, const golden::Access& access) {
  const std::uint64_t word_address = golden::WordOf(access.address);
  const bool failed_sc = !access.reads && !access.writes;
  if (scalar_ == nullptr || scalar_->thread != site.thread) {
    if (failed_sc) {
      return;  // It need not reach a bank.
    }
    reporter_.Fail(site, "scalar access", "one to " + Hex(access.address), "none");
  }
  const ScalarRecord& record = *scalar_;
  scalar_ = nullptr;

  reporter_.Compare(site, "address of the accessed word", word_address, kSramBase + record.offset);
  if (access.reads && !record.reads) {
    reporter_.Fail(site, "scalar access", "a read", "no read");
  }
  if (record.reads) {
    reporter_.Compare(site, "word read from SRAM", scalar_word_, record.read_word);
  }
  const unsigned lane = access.address % 8;
  reporter_.Compare(site, "mask of stored bytes", access.writes ? LowMask(access.size) << lane : 0,
                    record.write_mask);
  if (access.writes) {
    reporter_.Compare(site, "stored value", access.written,
                      record.write_word >> (8 * lane) & LowMask(8 * access.size));
    matrix_.OnOtherWrite({"the thread", site}, access.address, access.size);
    NoteWrite(access.address, access.size);
  }
}

void MemoryChecker::EndCycle(const CycleRecords& records) {
  if (scalar_ != nullptr) {
    reporter_.Fail(std::nullopt, fmt::format("scalar access of thread {}", scalar_->thread),
                   "none, as no instruction made one",
                   "one to " + Hex(kSramBase + scalar_->offset));
  }
  for (const ReadPort port : {kReadLoad0, kReadLoad1, kReadFetch, kReadHost}) {
    if (records.reads[port].valid) {
      CheckRead(port, records.reads[port],
                port == kReadHost ? records.mesh.read_owner : Owner::kHost);
    }
  }
  if (const LineRecord& record = records.writes[kWriteStore]; record.valid && record.vector_tag) {
    ApplyWrite(kWriteStore, record,
               Writer{"the thread", vectors_.OnGrant(record, /*writes=*/true)});
  } else if (record.valid) {
    matrix_.OnWrite(LineAddress(record, kWriteNames[kWriteStore]), record);
    ApplyWrite(kWriteStore, record);
  }
  const Owner owner = records.mesh.write_owner;
  if (const LineRecord& record = records.writes[kWriteHost];
      record.valid && owner == Owner::kHost) {
    CheckHostWrite(record);
    ApplyWrite(kWriteHost, record, Writer{"the host"});
  } else if (record.valid) {
    ApplyWrite(kWriteHost, record, mesh_.OnWrite(owner, LineAddress(record, "DMA write"), record));
  }
  if (Pending() && reporter_.now() - last_host_activity_ > kPatienceCycles) {
    reporter_.Fail(std::nullopt, "host write",
                   "one to " + Hex(kSramBase + host_writes_.front().offset),
                   fmt::format("none for {} cycles", kPatienceCycles));
  }
}

bool MemoryChecker::WrittenSince(std::uint64_t address, std::uint64_t cycle) const {
  return state_.sram.Contains(address, 4) && written_until_[(address - kSramBase) / 4] > cycle;
}

std::uint64_t MemoryChecker::LineAddress(const LineRecord& record, const char* port) const {
  const std::uint64_t address = kSramBase + record.offset;
  const unsigned size = state_.config.line_bytes;
  if (address % size != 0 || !state_.sram.Contains(address, size)) {
    reporter_.Fail(std::nullopt, port, "an aligned line of SRAM", Hex(address));
  }
  return address;
}

void MemoryChecker::CheckRead(ReadPort port, const LineRecord& record, Owner owner) {
  const char* const name = owner == Owner::kHost ? kReadNames[port] : "DMA read";
  const std::uint64_t address = LineAddress(record, name);
  if (owner != Owner::kHost) {
    mesh_.OnRead(owner, address);
  } else if (record.vector_tag) {
    vectors_.OnGrant(record, /*writes=*/false);
  } else if (port == kReadLoad0 || port == kReadLoad1) {
    matrix_.OnRead(address);
  }
  const auto held = state_.sram.Read(address, state_.config.line_bytes);
  if (!std::equal(held.begin(), held.end(), record.data.begin())) {
    const auto [expected, actual] = std::mismatch(held.begin(), held.end(), record.data.begin());
    const std::uint64_t byte = address + (expected - held.begin());
    reporter_.Fail(
        std::nullopt,
        fmt::format("{} of the byte at {:#x}", record.vector_tag ? "vector read" : name, byte),
        Hex(*expected), Hex(*actual));
  }
}

void MemoryChecker::CheckHostWrite(const LineRecord& record) {
  last_host_activity_ = reporter_.now();
  const auto describe = [](const LineRecord& line) {
    return fmt::format("one to {:#x} with mask {:#x}", kSramBase + line.offset, line.mask);
  };
  if (host_writes_.empty()) {
    reporter_.Fail(std::nullopt, "host write", "none", describe(record));
  }
  const LineRecord& asked = host_writes_.front();
  if (asked.offset != record.offset || asked.mask != record.mask) {
    reporter_.Fail(std::nullopt, "host write", describe(asked), describe(record));
  }
  for (unsigned lane = 0; lane < state_.config.line_bytes; ++lane) {
    if ((asked.mask >> lane & 1) != 0 && asked.data[lane] != record.data[lane]) {
      reporter_.Fail(std::nullopt,
                     "host write of the byte at " + Hex(kSramBase + asked.offset + lane),
                     Hex(asked.data[lane]), Hex(record.data[lane]));
    }
  }
  host_writes_.pop_front();
}

void MemoryChecker::ApplyWrite(WritePort port, const LineRecord& record,
                               const std::optional<Writer>& writer) {
  const std::uint64_t line = LineAddress(record, kWriteNames[port]);
  std::uint64_t mask = record.mask & LowMask(state_.config.line_bytes);
  while (mask != 0) {  // One run of written bytes at a time.
    const unsigned first = std::countr_zero(mask);
    const unsigned size = std::countr_one(mask >> first);
    if (writer) {
      matrix_.OnOtherWrite(*writer, line + first, size);
    }
    state_.sram.Write(line + first, std::span(record.data).subspan(first, size));
    NoteWrite(line + first, size);
    mask &= ~(LowMask(size) << first);
  }
}

void MemoryChecker::NoteWrite(std::uint64_t address, std::uint64_t size) {
  const std::uint64_t offset = address - kSramBase;
  for (std::uint64_t word = offset / 4; word * 4 < offset + size; ++word) {
    written_until_[word] = reporter_.now() + 1;
  }
}

}  // namespace d1::lockstep
