#include "sim/machine/record_decoder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/machine/instruction_fields.h"
#include "verif/golden/bits.h"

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
  access.written &= golden::LowMask(8 * access.size);
  return access;
}

bool ByMxu(const lockstep::LineRecord& line) { return line.valid && !line.vector_tag; }

bool VectorUnitWasActive(const lockstep::CycleRecords& records) {
  const lockstep::LineRecord& store = records.writes[lockstep::kWriteStore];
  return (store.valid && store.vector_tag) ||
         std::ranges::any_of(records.vector_writes, &lockstep::VectorWriteRecord::valid);
}

bool MxuWasActive(const lockstep::CycleRecords& records) {
  return ByMxu(records.reads[lockstep::kReadLoad0]) || ByMxu(records.reads[lockstep::kReadLoad1]) ||
         ByMxu(records.writes[lockstep::kWriteStore]) || records.completion.valid;
}

}  // namespace

bool DmaWasActive(const lockstep::CycleRecords& records) {
  const lockstep::MeshRecords& mesh = records.mesh;
  return mesh.from_node.valid || mesh.to_node.valid || mesh.completion.valid ||
         (records.reads[lockstep::kReadHost].valid && mesh.read_owner != lockstep::Owner::kHost) ||
         (records.writes[lockstep::kWriteHost].valid && mesh.write_owner != lockstep::Owner::kHost);
}

CycleUsage UsageOf(const NodeOutputs& outputs) {
  CycleUsage usage;
  for (unsigned thread = 0; thread < lockstep::kMaxThreads; ++thread) {
    usage.asleep[thread] = outputs.records.threads[thread].activity == lockstep::Activity::kAsleep;
  }
  usage.vector_busy = outputs.vector_busy;
  for (unsigned side = 0; side < golden::kSides; ++side) {
    usage.flits[side] = outputs.links[side].valid;
  }
  usage.flits[CycleUsage::kFromNode] = outputs.records.mesh.from_node.valid;
  return usage;
}

bool CommandsInFlight::Follow(const lockstep::CycleRecords& records) {
  const bool progress =
      (matrix != 0 && MxuWasActive(records)) || (dma != 0 && DmaWasActive(records));
  if (matrix != 0 && records.completion.valid) --matrix;
  if (dma != 0 && records.mesh.completion.valid) --dma;
  return progress;
}

void RecordDecoder::Decode(std::uint64_t cycle, const NodeOutputs& outputs, EventSink& sink) {
  const lockstep::CycleRecords& records = outputs.records;
  Count(outputs);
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
    ++semaphores_[records.completion.semaphore];
    counts_.macs += queued_macs_.front();
    sink.OnMxuCompletion(cycle, queued_macs_.front());
    queued_macs_.pop_front();
  }
  FollowDma(cycle, records, sink);
}

NodeStatus RecordDecoder::Status(const NodeOutputs& outputs) const {
  NodeStatus status{.semaphores = semaphores_, .dma_commands = dma_commands_};
  if (!unanswered_.empty()) status.unanswered = unanswered_.front().address;
  for (unsigned thread = 0; thread < thread_count_; ++thread) {
    ThreadStatus& entry = status.threads.emplace_back();
    entry.resume_pc = outputs.resume_pc[thread];
    entry.registers = threads_[thread].registers;
    const lockstep::Activity activity = outputs.records.threads[thread].activity;
    if (activity != lockstep::Activity::kStopped) entry.state = ThreadStatus::State::kRunning;
    if (activity == lockstep::Activity::kAsleep) entry.state = ThreadStatus::State::kAsleep;
  }
  return status;
}

void RecordDecoder::Count(const NodeOutputs& outputs) {
  counts_.mxu_busy_cycles += outputs.mxu_busy ? 1 : 0;
  counts_.vector_busy_cycles += outputs.vector_busy ? 1 : 0;
  counts_.dma_busy_cycles += outputs.dma_busy ? 1 : 0;
  counts_.flits += outputs.records.mesh.from_node.valid ? 1 : 0;
  counts_.link_flits +=
      std::ranges::count_if(std::span(outputs.links).subspan(1), &golden::Link::valid);
  for (const lockstep::ThreadRecord& thread :
       std::span(outputs.records.threads).first(thread_count_)) {
    using enum lockstep::Activity;
    counts_.issue_cycles += thread.activity == kIssued ? 1 : 0;
    counts_.asleep_cycles += thread.activity == kAsleep ? 1 : 0;
    counts_.stall_fetch += thread.activity == kFetch ? 1 : 0;
    counts_.stall_operand += thread.activity == kOperand ? 1 : 0;
    counts_.stall_serial += thread.activity == kSerial ? 1 : 0;
    counts_.stall_unit += thread.activity == kUnit ? 1 : 0;
    counts_.stall_blocked += thread.activity == kBlocked ? 1 : 0;
    counts_.mispredicts += thread.mispredict ? 1 : 0;
    counts_.icache_misses += thread.icache_miss ? 1 : 0;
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
        (m_and_n & golden::LowMask(32)) * (m_and_n >> 32) * thread.registers[instruction.rs2()];
  }
  if (instruction.IsMatrixMultiply()) queued_macs_.push_back(thread.shape_macs);
  if (instruction.IsDmaCommand()) ++dma_commands_;
  if (instruction.IsSemaphorePost() || instruction.IsSemaphoreWait()) {
    const auto amount = static_cast<std::uint32_t>(thread.registers[instruction.rs2()]);
    semaphores_[thread.registers[instruction.rs1()] % semaphores_.size()] +=
        instruction.IsSemaphorePost() ? amount : -amount;
  }

  effects.writes = retire.writes;
  effects.rd = retire.rd;
  effects.value = retire.value;
  if (retire.writes) thread.registers[retire.rd] = retire.value;
  return effects;
}

void RecordDecoder::FollowDma(std::uint64_t cycle, const lockstep::CycleRecords& records,
                              EventSink& sink) {
  const lockstep::MeshRecords& mesh = records.mesh;
  FollowRequests(mesh);
  const lockstep::LineRecord& write = records.writes[lockstep::kWriteHost];
  if (write.valid && mesh.write_owner != lockstep::Owner::kHost) {
    if (mesh.write_owner == lockstep::Owner::kDma) counts_.dma_bytes += std::popcount(write.mask);
    sink.OnDmaWrite(cycle);
  }
  if (mesh.post.valid) semaphores_[mesh.post.semaphore] += mesh.post.amount;
  if (mesh.completion.valid && dma_commands_ != 0) {
    --dma_commands_;
    ++semaphores_[mesh.completion.semaphore];
    sink.OnDmaCompletion(
        cycle, counts_.dma_bytes - std::exchange(completed_dma_bytes_, counts_.dma_bytes));
  }
}

void RecordDecoder::FollowRequests(const lockstep::MeshRecords& mesh) {
  if (const golden::Link& out = mesh.from_node;
      out.valid && out.flit_class != golden::FlitClass::kResponse) {
    const golden::Header& request = out.flit.header;
    bool& inside = inside_packet_[static_cast<unsigned>(out.flit_class)];
    if (!std::exchange(inside, !request.last)) {
      unanswered_.push_back(request);
      if (request.writes) counts_.dma_bytes += request.length;
    }
  }
  const golden::Header& response = mesh.to_node.flit.header;
  if (mesh.to_node.valid && mesh.to_node.flit_class == golden::FlitClass::kResponse &&
      response.last) {
    const auto request = std::ranges::find_if(unanswered_, [&](const golden::Header& sent) {
      return sent.source == response.destination && sent.tag == response.tag &&
             sent.writes == response.writes;
    });
    if (request != unanswered_.end()) unanswered_.erase(request);
  }
}

}  // namespace d1::sim
