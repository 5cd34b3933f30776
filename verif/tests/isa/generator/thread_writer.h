// Writes one thread's code: blocks that loop over random snippets. A snippet may leave anything in
// the free registers, and ends by falling through.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "verif/golden/dma/descriptor.h"
#include "verif/golden/matrix.h"
#include "verif/tests/isa/generator/assembler.h"
#include "verif/tests/isa/generator/dice.h"
#include "verif/tests/isa/generator/random_program.h"

namespace d1::test {

class ThreadWriter {
 public:
  using Label = Assembler::Label;

  ThreadWriter(const ProgramOptions& options, unsigned thread, Assembler& code, Dice& dice);
  virtual ~ThreadWriter() = default;

  // thread_writer.cpp
  virtual void Prologue();
  virtual void Block();
  void PrintChecksum();
  void Exit();

  // custom_snippets.cpp
  void Barrier();
  void StartThread(unsigned thread, Label entry);  // Tries until that thread has stopped.

 protected:
  // thread_writer.cpp
  void TrapHandler();
  void SendToHost(Reg command);
  void Snippet();
  void Snippets(unsigned most);
  void Fold(Reg reg);
  Reg Source();
  Reg Destination();
  Reg Temporary(Reg unlike = kZero);
  Reg FloatRegister();
  Reg Holding(std::uint64_t value, Reg unlike = kZero);
  void Apply(Op op, std::uint64_t rs1, std::uint64_t rs2);
  golden::Instruction WithRandomOperands(Op op);
  void EmitAndFold(const golden::Instruction& instruction);

  // compute_snippets.cpp
  void Integer();
  void Divide();
  void Constant();
  void Float();
  void FloatFlags();
  void LoadOrStore();
  void Atomic();
  void ReservedPair();
  void ForwardBranch();
  void InnerLoop();
  void Call();
  void ComputedJump();
  Op MemoryOp();
  Reg AtomicAddress(unsigned size);

  // system_snippets.cpp
  void Csr();
  void FloatOff();
  void Exception();
  void BadAccess();
  void BadJump();
  void IllegalEncoding();
  void ReturnFromNoTrap();
  void TimerAccess();
  void Sleep();
  void Fence();
  void ChangeCode();
  void ArmTimer(Reg time, Reg address, unsigned delay);

  // custom_snippets.cpp
  void Semaphores();
  void FailedStart();
  void Products();
  void RefusedProduct();
  std::uint64_t ChooseProduct(golden::MatrixRegisters& registers, unsigned source, unsigned result);
  void QueueProduct(const golden::MatrixRegisters& registers, std::uint64_t mode);

  // dma_snippets.cpp
  void Copies();
  void RefusedCopy();
  golden::Descriptor ChooseCopy();
  void QueueCopy(const golden::Descriptor& descriptor);
  std::uint32_t Embed(std::span<const std::uint32_t> words, unsigned alignment);

  const ProgramOptions& options_;
  const unsigned thread_;
  Assembler& code_;
  Dice& dice_;

  // The registers that snippets may not write, ra aside. They differ from thread to thread.
  Reg data_;
  Reg checksum_;
  Reg outer_count_;
  Reg inner_count_;
  Reg handler_a_;
  Reg handler_b_;
  std::vector<Reg> free_;

  // A block works on a few registers, which makes hazards dense, and favours one kind of snippet.
  unsigned hot_registers_ = 0;
  unsigned first_hot_float_ = 0;
  unsigned favourite_ = 0;
  bool flowing_ = false;  // The block has no trap or CSR access to empty the pipeline.
  unsigned depth_ = 0;    // Of snippets within snippets.
};

}  // namespace d1::test
