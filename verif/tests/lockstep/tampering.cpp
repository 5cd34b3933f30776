#include "verif/tests/lockstep/tampering.h"

#include "verif/golden/step.h"
#include "verif/lockstep/checker.h"
#include "verif/tests/lockstep/ideal_node.h"

namespace d1::test {

using golden::kSramBase;
using lockstep::Activity;

std::string Complaint(const std::vector<std::uint8_t>& memory, unsigned boot_threads,
                      unsigned cycles, const Tamper& tamper) {
  IdealNode node(kConfig);
  lockstep::Checker checker(kConfig);
  const auto tick = [&] {
    Records records = node.Tick();
    tamper(records);
    checker.Check(records);
  };
  try {
    checker.ExpectHostWrite(kSramBase, memory);
    for (node.HostWrite(kSramBase, memory); node.HostBusy();) {
      tick();
    }
    golden::Boot(node.state(), (1 << boot_threads) - 1, kSramBase);
    checker.Boot((1 << boot_threads) - 1, kSramBase);
    for (unsigned cycle = 0; cycle < cycles; ++cycle) {
      tick();
    }
  } catch (const lockstep::Mismatch& mismatch) {
    return mismatch.what();
  }
  return "";
}

Tamper At(Op op, const Tamper& tamper) {
  return [=](Records& records) {
    if (records.retired != 0 && golden::Decode(records.retire[0].instruction).op == op) {
      tamper(records);
    }
  };
}

Tamper HangAt(Op op, Activity activity) {
  return [=, hung = false](Records& records) mutable {
    At(op, [&](Records&) { hung = true; })(records);
    if (hung) {
      records.retired = 0;
      records.threads[0].activity = activity;
    }
  };
}

}  // namespace d1::test
