#include "sim/bench/kernel_calls.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "programs/kernel_calls.h"

namespace d1::sim {
namespace {

constexpr std::size_t kLineBytes = 64;
constexpr std::uint8_t kFiller = 0xFF;

// The runtime's default stack, with the trap frame and thread-local data above it.
std::uint64_t ThreadBytes(const NodeConfig& config) { return config.sram_bytes / 32 + 1536; }

}  // namespace

KernelCalls::KernelCalls(const MachineOptions& options)
    : program_(Program::FromElf(programs::KernelCallsElf(), "kernel_calls")),
      machine_(options),
      data_address_(program_.RequireSymbol("_end").address),
      placed_(kLineBytes, kFiller) {}

std::uint64_t KernelCalls::PlaceBytes(std::span<const std::byte> bytes, unsigned skew) {
  const std::size_t start = placed_.size() + skew;
  placed_.resize(((start + bytes.size()) / kLineBytes + 1) * kLineBytes, kFiller);
  std::ranges::transform(bytes, &placed_.at(start), std::to_integer<std::uint8_t>);
  return data_address_ + start;
}

std::size_t KernelCalls::Add(std::string_view kernel, std::initializer_list<std::uint64_t> integers,
                             float real) {
  KernelCall call{};
  if (integers.size() > std::size(call.integers)) throw std::length_error("too many arguments");
  call.function = program_.RequireSymbol(kernel).address;
  std::ranges::copy(integers, std::begin(call.integers));
  call.real = real;
  calls_.push_back(call);
  return calls_.size() - 1;
}

void KernelCalls::Run() {
  const NodeConfig& config = machine_.config();
  const std::uint64_t list_address = data_address_ + placed_.size();
  const std::size_t call_bytes = calls_.size() * sizeof(KernelCall);
  std::vector<std::uint8_t> list(call_bytes + sizeof(KernelCall));
  std::memcpy(list.data(), calls_.data(), call_bytes);
  if (!config.InSram(list_address, list.size() + config.threads * ThreadBytes(config))) {
    throw std::length_error("the kernels' data does not fit in SRAM");
  }

  machine_.Load(program_);
  machine_.Write(data_address_, placed_);
  machine_.Write(list_address, list);
  machine_.Write(program_.RequireSymbol("kernel_calls").address,
                 std::bit_cast<std::array<std::uint8_t, sizeof list_address>>(list_address));
  const Outcome outcome = machine_.Run();
  outcome.ThrowUnlessExited();
  if (!outcome.Succeeded()) throw std::runtime_error("a kernel trapped");
  std::memcpy(calls_.data(), machine_.Read(list_address, call_bytes).data(), call_bytes);
}

}  // namespace d1::sim
