#include "sim/machine/record_decoder.h"

#include <algorithm>

#include "sim/machine/instruction_fields.h"

namespace d1::sim {
namespace {

golden::Access DecodeAccess(InstructionFields instruction,
                            const std::array<std::uint64_t, 64>& registers,
                            const lockstep::ScalarRecord& scalar) {
  if (instruction.IsVector()) return {};
  golden::Access access;
  access.address = registers[instruction.rs1()];
  switch (instruction.opcode()) {
    case Opcode::kLoad:
    case Opcode::kLoadFp:
      access.address += instruction.load_offset();
      access.reads = true;
      break;
    case Opcode::kStore:
    case Opcode::kStoreFp: {
      const unsigned file = instruction.opcode() == Opcode::kStoreFp ? kFirstFpRegister : 0;
      access.address += instruction.store_offset();
      access.writes = true;
      access.written = registers[file + instruction.rs2()];
      break;
    }
    case Opcode::kAtomic:
      access.reads = scalar.valid && scalar.reads;
      access.writes = scalar.valid && scalar.write_mask != 0;
      break;
    default:
      return {};
  }
  // Only the timer's registers are written without a record of the port.
  if (access.writes && scalar.valid && access.address >= kSramBase) {
    access.written = scalar.write_word >> (8 * (access.address % 8));
  }
  access.size = 1U << (instruction.funct3() % 4);
  access.written &= LowBytesMask(access.size);
  return access;
}

bool ByMxu(const lockstep::LineRecord& line) { return line.valid && !line.vector_tag; }

bool VectorUnitWasActive(const lockstep::CycleRecords& records) {
  const lockstep::LineRecord& store = records.writes[lockstep::kWriteStore];
  return (store.valid && store.vector_tag) ||
         std::ranges::any_of(records.vector_writes, &lockstep::VectorWriteRecord::valid);
}

}  // namespace

bool MxuWasActive(const lockstep::CycleRecords& records) {
  return ByMxu(records.reads[lockstep::kReadLoad0]) || ByMxu(records.reads[lockstep::kReadLoad1]) ||
         ByMxu(records.writes[lockstep::kWriteStore]) || records.completion.valid;
}

void RecordDecoder::Decode(std::uint64_t cycle, const lockstep::CycleRecords& records,
                           EventSink& sink) {
  if (const lockstep::LateRecord& late = records.late; late.valid) {
    if (late.rd != 0) threads_[late.thread].registers[late.rd] = late.value;
    sink.OnLateResult(cycle, late.thread, late.rd, late.value);
  }
  for (const lockstep::RetireRecord& retire : std::span(records.retire).first(records.retired)) {
    sink.OnStep(cycle, retire.thread, Retire(retire, records), retire.late && !retire.trap);
  }
  if (MxuWasActive(records))
    sink.OnMxuActivity(cycle, ByMxu(records.writes[lockstep::kWriteStore]));
  if (VectorUnitWasActive(records)) sink.OnVectorActivity(cycle);
  if (records.completion.valid && !queued_macs_.empty()) {
    useful_macs_ += queued_macs_.front();
    queued_macs_.pop_front();
  }
}

golden::Effects RecordDecoder::Retire(const lockstep::RetireRecord& retire,
                                      const lockstep::CycleRecords& records) {
  const lockstep::SystemRecord& system = records.system[retire.thread];
  golden::Effects effects;
  effects.pc = retire.pc;
  effects.instruction = retire.instruction;
  if (retire.trap) {
    effects.kind = golden::Effects::Kind::kTrapped;
    effects.cause = system.mcause;
    effects.value = system.mtval;
    return effects;
  }

  Thread& thread = threads_[retire.thread];
  const InstructionFields instruction{retire.instruction};
  effects.access = DecodeAccess(instruction, thread.registers, records.scalar);
  effects.csr_written = instruction.IsCsrAccess() && system.csr_written;
  if (instruction.IsMatrixShape()) {
    const std::uint64_t m_and_n = thread.registers[instruction.rs1()];
    thread.shape_macs =
        (m_and_n & LowBytesMask(4)) * (m_and_n >> 32) * thread.registers[instruction.rs2()];
  }
  if (instruction.IsMatrixMultiply()) queued_macs_.push_back(thread.shape_macs);

  effects.writes = retire.writes;
  effects.rd = retire.rd;
  effects.value = retire.value;
  if (retire.writes) thread.registers[retire.rd] = retire.value;
  return effects;
}

}  // namespace d1::sim
