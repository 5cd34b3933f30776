#include "verif/lockstep/matrix_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "verif/golden/step.h"

namespace d1::lockstep {
namespace {

using golden::ByteRows;
using golden::MatrixCommand;

struct NamedOperand {
  const char* name;
  const ByteRows* bytes;
};

// C comes last.
std::array<NamedOperand, 4> Operands(const MatrixCommand& command) {
  return {{{"A", &command.a.bytes},
           {"B", &command.b.bytes},
           {"the bias vector", &command.bias_vector},
           {"C", &command.c.bytes}}};
}

bool Reads(const MatrixCommand& command, std::uint64_t address, std::uint64_t size) {
  return std::ranges::any_of(Operands(command), [&](const NamedOperand& operand) {
    const bool is_read = operand.bytes != &command.c.bytes || command.accumulate;
    return is_read && operand.bytes->Overlaps(address, size);
  });
}

// Where a byte of C is in MatrixResult::c.
std::optional<std::uint64_t> ResultIndex(const ByteRows& c, std::uint64_t address) {
  const std::uint64_t offset = address - c.address;
  const std::uint64_t row = c.rows > 1 ? offset / c.stride : 0;
  const std::uint64_t column = offset - row * c.stride;
  if (row >= c.rows || column >= c.row_bytes) {
    return std::nullopt;
  }
  return row * c.row_bytes + column;
}

std::string ElementName(const MatrixCommand& command, std::uint64_t index) {
  const ByteRows& c = command.c.bytes;
  const unsigned size = golden::ElementBytes(command.c.format);
  const std::uint64_t row = index / c.row_bytes;
  const std::uint64_t column = index % c.row_bytes / size;
  return fmt::format("C[{}][{}] at {:#x}", row, column, c.RowAddress(row) + column * size);
}

// The element that holds bytes[index].
std::string ElementValue(std::span<const std::uint8_t> bytes, std::uint64_t index, unsigned size) {
  std::string text = "0x";
  for (unsigned byte = size; byte-- > 0;) {
    text += fmt::format("{:02x}", bytes[index / size * size + byte]);
  }
  return text;
}

}  // namespace

void MatrixChecker::OnQueued(const Site& site) {
  const MatrixCommand& command = state_.matrix_queue.back().command;
  const ByteRows& c = command.c.bytes;
  for (const auto& [name, bytes] : Operands(command)) {
    if (bytes != &c && bytes->Overlaps(c)) {
      reporter_.Race(site, fmt::format("C shares bytes with {}", name));
    }
  }
  if (live_.empty()) {
    last_activity_ = reporter_.now();
  }
  live_.push_back({.site = site, .command = command, .unwritten_bytes = c.rows * c.row_bytes});
}

void MatrixChecker::OnOtherWrite(const Writer& writer, std::uint64_t address,
                                 std::uint64_t size) const {
  for (const Live& live : live_) {
    for (const auto& [name, bytes] : Operands(live.command)) {
      if (bytes->Overlaps(address, size)) {
        reporter_.Race(writer.site,
                       fmt::format("{} writes {:#x}, in {} of the unfinished command of {}",
                                   writer.name, address, name, live.site.Text()));
      }
    }
  }
}

void MatrixChecker::OnRead(std::uint64_t address) {
  last_activity_ = reporter_.now();
  const unsigned size = state_.config.line_bytes;
  if (std::ranges::none_of(live_, [&](Live& live) { return Reads(live.command, address, size); })) {
    reporter_.Fail(live_.empty() ? std::nullopt : std::optional(live_.front().site), "MXU read",
                   "a line of an unfinished command's operand", Hex(address));
  }
}

void MatrixChecker::OnWrite(std::uint64_t address, const LineRecord& record) {
  last_activity_ = reporter_.now();
  // A command may start writing just before the one ahead of it reports its completion.
  const auto live =
      std::ranges::find_if(live_, [](const Live& each) { return each.unwritten_bytes != 0; });
  if (live == live_.end()) {
    reporter_.Fail(live_.empty() ? std::nullopt : std::optional(live_.back().site), "MXU write",
                   "none, as no command has bytes left to write", "one to " + Hex(address));
  }
  for (unsigned lane = 0; lane < state_.config.line_bytes; ++lane) {
    if ((record.mask >> lane & 1) != 0) {
      CheckByte(*live, address + lane, record, lane);
    }
  }
}

void MatrixChecker::CheckByte(Live& live, std::uint64_t address, const LineRecord& record,
                              unsigned lane) const {
  const std::optional<std::uint64_t> index = ResultIndex(live.command.c.bytes, address);
  if (!index) {
    reporter_.Fail(live.site, "MXU write", "a byte of C", "the byte at " + Hex(address));
  }
  const golden::MatrixResult& result = ResultOf(live);
  if (live.written[*index]) {
    reporter_.Fail(live.site, "writes of " + ElementName(live.command, *index), "1", "2");
  }
  if (record.data[lane] != result.c[*index]) {
    const unsigned size = golden::ElementBytes(live.command.c.format);
    reporter_.Fail(live.site, ElementName(live.command, *index),
                   ElementValue(result.c, *index, size), ElementValue(record.data, lane, size));
  }
  live.written[*index] = true;
  --live.unwritten_bytes;
}

void MatrixChecker::OnCompletion(const CompletionRecord& record) {
  last_activity_ = reporter_.now();
  if (live_.empty()) {
    reporter_.Fail(std::nullopt, "MXU completion", "none, as no command is queued", "one");
  }
  Live& live = live_.front();
  const golden::MatrixResult& result = ResultOf(live);
  if (live.unwritten_bytes != 0) {
    const auto index = std::find(live.written.begin(), live.written.end(), false);
    reporter_.Fail(
        live.site, "MXU completion",
        "a write of " + ElementName(live.command, index - live.written.begin()) + " first",
        fmt::format("{} bytes of C unwritten", live.unwritten_bytes));
  }
  reporter_.Compare(live.site, "completion's semaphore", state_.matrix_queue.front().semaphore,
                    record.semaphore);
  reporter_.Compare(live.site, "completion's flags", result.flags, record.cflags);
  useful_macs_ += live.command.UsefulMacs();
  golden::CompleteProduct(state_, result.flags);
  live_.pop_front();
}

void MatrixChecker::CheckDeadline() const {
  if (!live_.empty() && reporter_.now() - last_activity_ > kPatienceCycles) {
    reporter_.Fail(live_.front().site, "matrix command", "a read, a write or its completion",
                   fmt::format("nothing for {} cycles", kPatienceCycles));
  }
}

// First asked for just before the command's first write, when memory holds the results of all
// earlier commands and none of its own.
const golden::MatrixResult& MatrixChecker::ResultOf(Live& live) const {
  if (!live.result) {
    live.result = golden::ComputeMatrixCommand(live.command, state_.sram.bytes());
    live.written.resize(live.result->c.size());
  }
  return *live.result;
}

}  // namespace d1::lockstep
