#include "verif/tests/mem/sram_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <type_traits>

namespace d1::test {
namespace {

constexpr int kMaxWait = 100;

std::uint64_t BitsOf(std::uint8_t byte_mask) {
  std::uint64_t bits = 0;
  for (int i = 0; i < 8; ++i) {
    if ((byte_mask >> i) & 1) bits |= std::uint64_t{0xFF} << (8 * i);
  }
  return bits;
}

bool IsLoad(MemOp op) { return op == MemOp::kLoad || op == MemOp::kLoadReserved; }
bool IsStore(MemOp op) { return op == MemOp::kStore || op == MemOp::kStoreConditional; }

template <typename Unsigned>
Unsigned Combine(MemOp op, Unsigned old, Unsigned operand) {
  using Signed = std::make_signed_t<Unsigned>;
  switch (op) {
    case MemOp::kAdd:
      return old + operand;
    case MemOp::kXor:
      return old ^ operand;
    case MemOp::kAnd:
      return old & operand;
    case MemOp::kOr:
      return old | operand;
    case MemOp::kMin:
      return std::min<Signed>(old, operand);
    case MemOp::kMax:
      return std::max<Signed>(old, operand);
    case MemOp::kMinUnsigned:
      return std::min(old, operand);
    case MemOp::kMaxUnsigned:
      return std::max(old, operand);
    default:
      return operand;
  }
}

// In the lanes that the access has in its word.
std::uint64_t NewValue(const Request& request, std::uint64_t old) {
  if (request.bytes != 4) return Combine(request.op, old, request.data[0]);
  const unsigned shift = 8 * (request.offset % 8);
  return std::uint64_t{Combine<std::uint32_t>(request.op, old >> shift, request.data[0] >> shift)}
         << shift;
}

}  // namespace

SramChecker::SramChecker(const std::string& config)
    : pins_(SramPins::Make(config)),
      sizes_(pins_->sizes()),
      words_(sizes_.bytes / 8),
      reservations_(sizes_.threads) {
  for (std::uint32_t i = 0; i < sizes_.bytes / sizes_.LineBytes() / sizes_.banks; ++i) {
    pins_->Tick({});
  }
  Expect("ready", 0, true, pins_->ready());
}

SramOutputs SramChecker::Step(Requests& requests) {
  const SramOutputs outputs = pins_->Tick(requests);
  ++cycle_;
  CheckEvents(outputs);
  CheckLinesApart(requests, outputs.grants);
  for (int port = 0; port < kPorts; ++port) {
    const bool granted = requests[port] && ((outputs.grants >> port) & 1);
    Expect("whether a port has a record", port, granted, outputs.ports[port].recorded);
    if (!granted) continue;
    if (port == kScalarPort) {
      CheckScalar(*requests[port], outputs);
    } else {
      CheckWide(port, *requests[port], outputs.ports[port]);
    }
    requests[port].reset();
  }
  return outputs;
}

SramOutputs SramChecker::Access(int port, const Request& request) {
  Requests requests;
  requests[port] = request;
  for (int i = 0; i < kMaxWait; ++i) {
    const SramOutputs outputs = Step(requests);
    if (!requests[port]) return outputs;
  }
  throw std::runtime_error(fmt::format("cycle {}: port {} gets no grant", cycle_, port));
}

void SramChecker::Drain() {
  Requests none;
  Step(none);
  Step(none);
}

void SramChecker::Flip(std::uint32_t offset, std::initializer_list<unsigned> bits) {
  std::uint64_t data = 0;
  std::uint8_t check = 0;
  for (const unsigned bit : bits) {
    if (bit < 64) {
      data |= std::uint64_t{1} << bit;
    } else {
      check |= 1U << (bit - 64);
    }
  }
  Drain();
  pins_->Flip(offset, data, check);
  Requests none;
  Step(none);
  words_[offset / 8].flips = bits.size();
}

void SramChecker::Use(std::uint32_t offset) {
  if (At(offset).flips == 1) ++events_.corrected;
  if (At(offset).flips == 2) events_.uncorrectable.insert(offset);
}

// Any write mends one flip. Two are mended only by a write that does not read the word.
void SramChecker::Write(std::uint32_t offset, std::uint64_t value, std::uint8_t mask) {
  if (mask == 0) return;
  Word& word = words_[offset / 8];
  word.value = (word.value & ~BitsOf(mask)) | (value & BitsOf(mask));
  if (word.flips == 1) word.flips = 0;
  std::ranges::replace(reservations_, std::optional(offset), std::nullopt);
}

void SramChecker::CheckScalar(const Request& request, const SramOutputs& outputs) {
  const PortOutputs& port = outputs.ports[kScalarPort];
  const std::uint32_t offset = request.offset & ~7U;
  const Word old = At(offset);
  std::optional<std::uint32_t>& reservation = reservations_[request.thread];
  const bool fails = request.op == MemOp::kStoreConditional && reservation != offset;
  const bool writes = !IsLoad(request.op) && !fails;
  const bool overwrites = IsStore(request.op) && request.bytes == 8;
  const std::uint8_t mask = writes ? ((1U << request.bytes) - 1) << (request.offset % 8) : 0;
  const std::uint64_t value = NewValue(request, old.value);

  Expect("failed", offset, fails, outputs.failed);
  Expect("the scalar record's offset", offset, offset, port.record_offset);
  Expect("the scalar record's thread", offset, request.thread, outputs.record_thread);
  Expect("whether the scalar record reads", offset, !IsStore(request.op), outputs.record_reads);
  Expect("the scalar record's mask", offset, mask, port.record_mask[0]);
  if (old.flips < 2) {
    Expect("the recorded write", offset, value & BitsOf(mask), port.record_data[0] & BitsOf(mask));
    if (!IsStore(request.op)) {
      Expect("the scalar response", offset, old.value, port.data[0]);
      Expect("the recorded read", offset, old.value, outputs.record_read_word);
    }
  }

  if (!fails && !overwrites) Use(offset);
  Write(offset, value, mask);
  if (writes && overwrites) words_[offset / 8].flips = 0;
  if (request.op == MemOp::kLoadReserved) reservation = offset;
  if (request.op == MemOp::kStoreConditional) reservation.reset();
}

void SramChecker::CheckWide(int port, const Request& request, const PortOutputs& outputs) {
  const std::uint32_t line = request.offset & ~(sizes_.LineBytes() - 1);
  Expect("a wide record's offset", line, line, outputs.record_offset);
  for (unsigned word = 0; word < sizes_.line_words; ++word) {
    const std::uint32_t offset = line + 8 * word;
    const std::uint8_t mask = port < kFirstReadPort ? request.mask[word] : 0xFF;
    Expect("a wide record's mask", offset, mask, outputs.record_mask[word]);
    if (port < kFirstReadPort) {
      Expect("a recorded wide write", offset, request.data[word], outputs.record_data[word]);
      if (mask == 0xFF) words_[offset / 8].flips = 0;
      if (mask != 0) Use(offset);
      Write(offset, request.data[word], mask);
    } else {
      Use(offset);
      if (At(offset).flips == 2) continue;
      Expect("a wide read", offset, At(offset).value, outputs.data[word]);
      Expect("a recorded wide read", offset, At(offset).value, outputs.record_data[word]);
    }
  }
}

void SramChecker::CheckLinesApart(const Requests& requests, unsigned grants) const {
  const auto granted = [&](int port) { return requests[port] && ((grants >> port) & 1); };
  for (int writer = 0; writer < kFirstReadPort; ++writer) {
    if (!granted(writer) || (writer == kScalarPort && IsLoad(requests[writer]->op))) continue;
    const std::uint32_t offset = requests[writer]->offset;
    for (int other = 0; other < kPorts; ++other) {
      if (other == writer || !granted(other)) continue;
      Expect("whether a written line is shared", offset, false,
             offset / sizes_.LineBytes() == requests[other]->offset / sizes_.LineBytes());
    }
  }
}

// These outputs belong to the previous step's grants.
void SramChecker::CheckEvents(const SramOutputs& outputs) {
  const std::uint32_t offset = outputs.uncorrectable.value_or(0);
  Expect("words corrected", 0, events_.corrected, outputs.corrected);
  Expect("whether a word is uncorrectable", offset, !events_.uncorrectable.empty(),
         outputs.uncorrectable.has_value());
  if (outputs.uncorrectable) {
    Expect("whether that word has two flips", offset, true, events_.uncorrectable.contains(offset));
    ++uncorrectable_;
  }
  corrected_ += outputs.corrected;
  events_ = {};
}

void SramChecker::Expect(const char* what, std::uint32_t offset, std::uint64_t expected,
                         std::uint64_t actual) const {
  if (expected == actual) return;
  throw std::runtime_error(fmt::format("cycle {}: {} at {:#x}: expected {:#x}, got {:#x}", cycle_,
                                       what, offset, expected, actual));
}

}  // namespace d1::test
