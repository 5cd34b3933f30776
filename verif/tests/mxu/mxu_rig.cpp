#include "verif/tests/mxu/mxu_rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

constexpr std::uint64_t kPatience = 5000;  // Cycles of a command without an access.

std::string Describe(const golden::MatrixOperand& operand) {
  return fmt::format("{:#x}, stride {}, format {}, bias {}{}", operand.bytes.address,
                     operand.bytes.stride, static_cast<int>(operand.format), operand.bias,
                     operand.transposed ? ", transposed" : "");
}

std::string Describe(const golden::MatrixCommand& command) {
  return fmt::format("M {} N {} K {}; A {}; B {}; C {};{}{}{}{}", command.shape.m, command.shape.n,
                     command.shape.k, Describe(command.a), Describe(command.b), Describe(command.c),
                     command.accumulate ? " accumulate" : "", command.add_bias ? " bias" : "",
                     command.relu ? " relu" : "", command.stochastic ? " stochastic" : "");
}

}  // namespace

MxuRig::MxuRig(const MxuSize& size)
    : size_(size), model_(size.make()), random_(Seed()), sram_(size.sram_bytes, 0xFF) {
  inputs_.read_data.resize(kMxuReadPorts * size.line_bytes);
  Reset();
}

void MxuRig::Reset() {
  model_->Drive(inputs_);
  model_->Reset();
  registers_.assign(size_.threads, {});
  queued_.clear();
  previous_ = {};
}

void MxuRig::Set(unsigned thread, const golden::MatrixRegisters& registers) {
  Execute(thread, MxOp::kA, registers.a_address, registers.a_stride);
  Execute(thread, MxOp::kB, registers.b_address, registers.b_stride);
  Execute(thread, MxOp::kC, registers.c_address, registers.c_stride);
  Execute(thread, MxOp::kBias, registers.bias_address, 0);
  Execute(thread, MxOp::kShape, registers.shape_mn, registers.shape_k);
  Execute(thread, MxOp::kRandom, registers.random_seed, registers.random_index);
  registers_[thread] = registers;
}

Verdict MxuRig::TryMultiply(unsigned thread, std::uint64_t mode) {
  const std::uint64_t semaphore = random_();
  const MxuOutputs outputs = Execute(thread, MxOp::kMultiply, mode, semaphore);
  const auto fault = golden::MatrixRefusal(registers_[thread], mode, size_.sram_bytes).value_or(0);
  Require(outputs.op_fault == fault,
          fmt::format("mode {:#x} gave fault {:#x}, not {:#x}", mode, outputs.op_fault, fault));
  Require(outputs.op_full == (fault == 0 && !outputs.has_room), "op_full_o is wrong");
  if (fault == 0 && !outputs.op_full) {
    queued_.push_back({golden::DecodeMatrixCommand(registers_[thread], mode),
                       static_cast<unsigned>(semaphore % 32)});
    if (queued_.size() == 1) BeginOldest();
  }
  return {outputs.op_fault, outputs.op_full};
}

void MxuRig::Multiply(unsigned thread, std::uint64_t mode) {
  for (;;) {
    const Verdict verdict = TryMultiply(thread, mode);
    Require(verdict.fault == 0, fmt::format("the test's command has fault {:#x}", verdict.fault));
    if (!verdict.full) return;
    while (!Step().has_room) {
    }
  }
}

void MxuRig::Drain() {
  while (!queued_.empty()) Step();
}

void MxuRig::Run(unsigned cycles) {
  for (unsigned i = 0; i < cycles; ++i) Step();
}

MxuOutputs MxuRig::Execute(unsigned thread, MxOp kind, std::uint64_t rs1, std::uint64_t rs2) {
  inputs_.op_valid = true;
  inputs_.op_thread = thread;
  inputs_.op_kind = kind;
  inputs_.op_rs1 = rs1;
  inputs_.op_rs2 = rs2;
  for (int wait = kind == MxOp::kMultiply ? 4 : 0; wait > 0; --wait) {
    Require(!Step().op_ready, "an instruction was ready early");
  }
  const MxuOutputs outputs = Step();
  Require(outputs.op_ready, "an instruction was not ready in time");
  Require(kind == MxOp::kMultiply || (outputs.op_fault == 0 && !outputs.op_full),
          "setting a parameter failed");
  inputs_.op_valid = false;
  inputs_.op_kind = static_cast<MxOp>(random_() % 8);
  inputs_.op_rs1 = random_();
  return outputs;
}

MxuOutputs MxuRig::Step() {
  for (bool& ready : inputs_.read_ready) ready = !Chance(stalls_.read);
  inputs_.write_ready = !Chance(stalls_.write);
  inputs_.done_ready = !Chance(stalls_.done);
  const MxuOutputs outputs = model_->Drive(inputs_);

  Require(outputs.busy == !queued_.empty(), "busy_o is wrong");
  Require(queued_.empty() || cycle_ - last_access_cycle_ < kPatience, "the unit hangs");
  Require(outputs.write_valid || !previous_.write_valid, "a refused write was withdrawn");
  Require(outputs.done_valid || !previous_.done_valid, "a completion was withdrawn");
  for (unsigned port = 0; port < kMxuReadPorts; ++port) {
    const std::uint32_t offset = outputs.read_offset[port];
    Require(!previous_.read_valid[port] ||
                (outputs.read_valid[port] && offset == previous_.read_offset[port]),
            "a refused read changed");
    const auto line = inputs_.read_data.begin() + (port * size_.line_bytes);
    if (outputs.read_valid[port] && inputs_.read_ready[port]) {
      CheckRead(offset);
      std::copy_n(sram_.begin() + offset, size_.line_bytes, line);
      last_access_cycle_ = cycle_;
    } else {
      std::fill_n(line, size_.line_bytes, 0xFF);
    }
    previous_.read_valid[port] = outputs.read_valid[port] && !inputs_.read_ready[port];
    previous_.read_offset[port] = offset;
  }
  if (outputs.done_valid && inputs_.done_ready) CheckDone(outputs);
  if (outputs.write_valid && inputs_.write_ready) CheckWrite(outputs);
  previous_.write_valid = outputs.write_valid && !inputs_.write_ready;
  previous_.done_valid = outputs.done_valid && !inputs_.done_ready;

  model_->Tick();
  ++cycle_;
  return outputs;
}

void MxuRig::BeginOldest() {
  expected_ = golden::ComputeMatrixCommand(queued_.front().command, sram_);
  written_.assign(expected_.c.size(), false);
  last_access_cycle_ = cycle_;
}

void MxuRig::CheckRead(std::uint32_t offset) const {
  Require(!queued_.empty(), "a read with no command");
  Require(offset % size_.line_bytes == 0, "a read is not aligned");
  const golden::MatrixCommand& command = queued_.front().command;
  const auto holds = [&](const golden::ByteRows& bytes) {
    return bytes.Overlaps(golden::kMatrixSramBase + offset, size_.line_bytes);
  };
  if (!holds(command.a.bytes) && !holds(command.b.bytes) && !holds(command.bias_vector) &&
      !(command.accumulate && holds(command.c.bytes))) {
    Require(false, fmt::format("the line read at {:#x} holds no operand", offset));
  }
}

void MxuRig::CheckWrite(const MxuOutputs& outputs) {
  Require(!queued_.empty(), "a write with no command");
  Require(outputs.write_offset % size_.line_bytes == 0, "a write is not aligned");
  Require(outputs.write_mask != 0, "a write has no bytes");
  const golden::ByteRows& c = queued_.front().command.c.bytes;
  for (unsigned byte = 0; byte < size_.line_bytes; ++byte) {
    if ((outputs.write_mask >> byte & 1) == 0) continue;
    const std::uint64_t address = golden::kMatrixSramBase + outputs.write_offset + byte;
    Require(c.Overlaps(address, 1), "a write outside C");
    const std::uint64_t row = c.rows == 1 ? 0 : (address - c.address) / c.stride;
    const std::uint64_t column = address - c.RowAddress(row);
    const std::uint64_t index = (row * c.row_bytes) + column;
    Require(!written_[index], "a byte of C is written twice");
    if (outputs.write_data[byte] != expected_.c[index]) {
      Require(false, fmt::format("byte {} of row {} is {:#04x}, not {:#04x}", column, row,
                                 outputs.write_data[byte], expected_.c[index]));
    }
    written_[index] = true;
    sram_[outputs.write_offset + byte] = outputs.write_data[byte];
  }
  last_access_cycle_ = cycle_;
}

void MxuRig::CheckDone(const MxuOutputs& outputs) {
  Require(!queued_.empty(), "a completion with no command");
  Require(std::find(written_.begin(), written_.end(), false) == written_.end(),
          "C is incomplete at completion");
  Require(outputs.done_semaphore == queued_.front().semaphore, "the wrong semaphore");
  Require(outputs.done_flags == expected_.flags,
          fmt::format("flags are {:#x}, not {:#x}", outputs.done_flags, expected_.flags));
  flags_seen_ |= outputs.done_flags;
  ++completed_;
  queued_.pop_front();
  if (!queued_.empty()) BeginOldest();
}

void MxuRig::Require(bool condition, std::string_view what) const {
  if (condition) return;
  throw std::runtime_error(fmt::format("{}, cycle {}: {}\n{}", size_.name, cycle_, what,
                                       queued_.empty() ? "" : Describe(queued_.front().command)));
}

bool MxuRig::Chance(double probability) {
  return std::bernoulli_distribution{probability}(random_);
}

}  // namespace d1::test
