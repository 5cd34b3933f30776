#include "verif/tests/lockstep/ideal_node.h"

#include <algorithm>
#include <utility>

#include "verif/golden/bits.h"
#include "verif/golden/csr_file.h"
#include "verif/golden/step.h"

namespace d1::test {
namespace {

using golden::Effects;
using golden::kSramBase;
using golden::Op;
using lockstep::Activity;
using lockstep::CycleRecords;
using Mode = golden::Thread::Mode;

bool IsLate(Op op) {
  return golden::GroupOf(op) == golden::Group::kFloat || (op >= Op::kDiv && op <= Op::kRemu);
}

}  // namespace

void IdealNode::HostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  AppendLines(state_, host_writes_, address, bytes);
}

CycleRecords IdealNode::Tick() {
  CycleRecords records;
  records.late = std::exchange(late_, {});
  for (golden::Thread& thread : state_.threads) {
    thread.mip = golden::PendingInterrupts(state_, thread);
    golden::WakeIfDue(thread);
    const Activity started = thread.mode == Mode::kRunning ? Activity::kUnit : Activity::kAsleep;
    records.threads[thread.id].activity =
        thread.mode == Mode::kStopped ? Activity::kStopped : started;
    records.threads[thread.id].mip = thread.mip;
  }

  turn_ = (turn_ + 1) % state_.threads.size();
  if (golden::Thread& thread = state_.threads[turn_]; thread.mode == Mode::kRunning) {
    Step(thread, records);
  }
  if (HostBusy()) {
    records.writes[lockstep::kWriteHost] = WriteLine(state_, host_writes_);
  } else if (!state_.matrix_queue.empty()) {
    StepMxu(records);
  } else {
    dma_.Tick(records);
  }
  records.mesh.route = std::exchange(state_.last_route, {});

  for (golden::Thread& thread : state_.threads) {
    if (const Activity activity = records.threads[thread.id].activity;
        activity != Activity::kStopped) {
      thread.counters.Count(static_cast<golden::Event>(activity));
    }
  }
  golden::AdvanceClock(state_, 1);
  return records;
}

void IdealNode::Step(golden::Thread& thread, CycleRecords& records) {
  const golden::Instruction in = golden::Decode(golden::Fetch(state_, thread).value_or(0));
  const std::uint64_t word = golden::WordOf(thread.registers[in.rs1] + in.imm);
  const std::uint64_t word_before =
      state_.sram.Contains(word, 8) ? state_.sram.Load<std::uint64_t>(word) : 0;
  if (state_.sram.Contains(thread.pc, 4)) {
    records.reads[lockstep::kReadFetch] = ReadLine(state_, thread.pc);
  }

  const Effects step = golden::DueInterrupts(thread) != 0 ? golden::TakeInterrupt(thread)
                                                          : golden::Execute(state_, thread);
  if (step.kind == Effects::Kind::kWaiting) {
    records.threads[thread.id].activity = Activity::kAsleep;
    return;
  }
  const bool trap = step.kind == Effects::Kind::kTrapped;
  const bool late = !trap && IsLate(in.op);
  records.threads[thread.id].activity = Activity::kIssued;
  records.retire[records.retired++] = {
      thread.id, step.pc, step.instruction, trap, step.writes && !late, late, in.rd, step.value};
  records.system[thread.id] = {
      thread.status.Read(), thread.mepc,
      thread.mcause,        thread.mtval,
      step.csr_written,     step.csr_written ? *golden::ReadCsr(state_, thread, in.imm) : 0};
  if (late) {
    late_ = {true, thread.id, in.rd, step.value, step.fflags, step.cflags};
  }
  if (const golden::Access& access = step.access; access.address >= kSramBase) {
    const unsigned lane = access.address % 8;
    records.scalar = {true, thread.id, static_cast<std::uint32_t>(word - kSramBase), access.reads,
                      word_before};
    records.scalar.write_mask = access.writes ? golden::LowMask(access.size) << lane : 0;
    records.scalar.write_word = access.written << 8 * lane;
    if (access.writes) {
      records.reads[lockstep::kReadFetch].valid = false;  // They might share a line.
    }
  }
}

void IdealNode::StepMxu(CycleRecords& records) {
  const golden::MatrixCommand& command = state_.matrix_queue.front().command;
  if (!mxu_busy_) {
    const golden::MatrixResult result = golden::ComputeMatrixCommand(command, state_.sram.bytes());
    const golden::ByteRows& c = command.c.bytes;
    for (std::uint64_t row = 0; row < c.rows; ++row) {
      AppendLines(state_, mxu_writes_, c.RowAddress(row),
                  std::span(result.c).subspan(row * c.row_bytes, c.row_bytes));
    }
    if (command.a.bytes.rows != 0) {
      records.reads[lockstep::kReadLoad0] = ReadLine(state_, command.a.bytes.address);
    }
    mxu_flags_ = result.flags;
    mxu_busy_ = true;
  } else if (!mxu_writes_.empty()) {
    records.writes[lockstep::kWriteStore] = WriteLine(state_, mxu_writes_);
  } else {
    const auto semaphore = static_cast<std::uint8_t>(state_.matrix_queue.front().semaphore);
    records.completion = {true, semaphore, mxu_flags_};
    golden::CompleteProduct(state_, mxu_flags_);
    mxu_busy_ = false;
  }
}

}  // namespace d1::test
