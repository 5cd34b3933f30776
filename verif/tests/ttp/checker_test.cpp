// The checker must be able to fail: each test spoils the trace of a good run in one way.
#include "verif/lockstep/ttp/checker.h"

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "verif/lockstep/mismatch.h"
#include "verif/tests/ttp/scripted_peer.h"

namespace d1::test {
namespace {

using lockstep::ttp::Record;
using lockstep::ttp::Source;
using lockstep::ttp::StepKind;

struct Recording {
  ttp::Sizes sizes;
  std::vector<Record> records;
};

// Each kind of traffic once, and then a payload that times out.
const Recording& GoodRun() {
  static const Recording kRun = [] {
    Recording run;
    ScriptedPeer bench({.config = "d1", .on_trace = [&](std::span<const std::uint32_t> trace) {
                          run.records.push_back(lockstep::ttp::ReadRecord(trace));
                        }});
    bench.Open();
    bench.Give(ttp::Opcode::kPayload, 0x501, 0, Pattern(8));
    bench.ports().receive.stalls().Set(1);
    bench.Give(ttp::Opcode::kPayload, 0x502, 0, Pattern(8));
    bench.ports().receive.stalls().Set(0);
    bench.Settle();
    bench.Give({Pattern(60)});
    bench.ports().other_tx.Push({Pattern(60)});
    bench.Send(Pattern(4));
    bench.Advance(ScriptedPeer::kTimeout);
    bench.Count(ttp::Counter::kTimeouts);
    run.sizes = bench.rig.sizes();
    return run;
  }();
  return kRun;
}

// `spoil` sees each record until it returns true. The trace then goes on, or with `stop` turns
// idle.
std::string Verdict(const std::function<bool(Record&)>& spoil, bool stop = false) {
  lockstep::ttp::Checker checker(GoodRun().sizes);
  try {
    bool spoilt = false;
    for (Record record : GoodRun().records) {
      spoilt = spoilt || spoil(record);
      if (spoilt && stop) break;
      checker.Step(record);
    }
    Record idle;
    idle.ready = true;
    idle.receive_channels = 0b111;
    idle.send_room = stop ? 0 : 0b111;
    for (int i = 0; i < 100'000; ++i) checker.Step(idle);
  } catch (const lockstep::Mismatch& mismatch) {
    return mismatch.what();
  }
  return "no mismatch";
}

bool Steps(const Record& record, StepKind kind) { return record.step && record.step->kind == kind; }

bool Sends(const Record& record, Source source) {
  return record.mac_tx.beat && record.mac_tx_source == source;
}

void ExpectVerdict(const std::string& verdict, const std::string& words) {
  EXPECT_NE(verdict.find(words), std::string::npos) << verdict << "\nlacks: " << words;
}

// Does `change` to the first record for which `when` holds.
#define EXPECT_CAUGHT(when, change, words) \
  ExpectVerdict(Verdict([](Record& r) { return (when) && ((change), true); }), words)

#define EXPECT_MISSED(when, words) \
  ExpectVerdict(Verdict([](Record& r) { return static_cast<bool>(when); }, /*stop=*/true), words)

TEST(TtpChecker, PassesAGoodRun) {
  EXPECT_EQ(Verdict([](Record&) { return false; }), "no mismatch");
}

TEST(TtpChecker, GivesCycleLinkExpectedAndActual) {
  std::size_t cycle = 0;
  const std::string verdict = Verdict([&](Record& record) {
    if (!Sends(record, Source::kReplay)) return ++cycle, false;
    record.mac_tx.beat->data[ttp::field::kTxId.offset + 3] = 2;
    return true;
  });
  EXPECT_EQ(verdict, "TTPoE mismatch in cycle " + std::to_string(cycle) +
                         " (peer 1, channel 0): frame sent\n"
                         "  expected: 2 > 1 PAYLOAD channel 0, TxID 0x101, RxID 0x0, 4 B\n"
                         "  actual:   2 > 1 PAYLOAD channel 0, TxID 0x102, RxID 0x0, 4 B");
}

TEST(TtpChecker, CatchesWrongEffects) {
  EXPECT_CAUGHT(Sends(r, Source::kControl), r.mac_tx.beat->data[63] = 1, "byte 63");
  EXPECT_CAUGHT(Sends(r, Source::kReplay), r.mac_tx.beat->data[61] ^= 1, "byte 61");
  EXPECT_CAUGHT(Sends(r, Source::kOther), r.mac_tx.beat->data[9] ^= 1, "other_tx, byte 9");
  EXPECT_CAUGHT(r.mac_tx.beat, r.mac_tx.beat->keep -= 2, "tkeep");
  EXPECT_CAUGHT(r.receive.beat, r.receive.beat->data[7] ^= 1, "payload delivered, byte 7");
  EXPECT_CAUGHT(r.receive.beat, r.receive.beat->keep >>= 1, "payload delivered, byte 7");
  EXPECT_CAUGHT(r.receive.beat, r.payload.first = false, "first false");
  EXPECT_CAUGHT(r.receive.beat, r.payload.peer = 5, "from peer 5");
  EXPECT_CAUGHT(r.other_rx.beat, r.other_rx.beat->data[0] ^= 1, "frame passed on");
  EXPECT_CAUGHT(r.other_rx.beat, r.other_rx_bad_fcs = true, "tuser");
  EXPECT_CAUGHT(r.status, r.status->value = 1, "OPENED of peer 1, channel 0, value 1");
  EXPECT_CAUGHT(r.access && !r.access->writes, ++r.access->read, "register 0x190");
  EXPECT_CAUGHT(r.access, r.access->error = true, "an error");
  EXPECT_CAUGHT(Steps(r, StepKind::kPiece), ++r.step->held, "held 2");
  EXPECT_CAUGHT(Steps(r, StepKind::kFrame), ++*r.step->entry, "its link");
}

TEST(TtpChecker, CatchesExtraEffects) {
  constexpr static ttp::Beat kBeat{.keep = 1, .last = true};
  EXPECT_CAUGHT(r.ready, (r.mac_tx = {true, kBeat}, r.mac_tx_source = Source::kControl),
                "expected: none");
  EXPECT_CAUGHT(r.ready, (r.receive = {true, kBeat}), "expected: none");
  EXPECT_CAUGHT(r.ready, (r.other_rx = {true, kBeat}), "expected: none");
  EXPECT_CAUGHT(r.ready, r.status.emplace(), "expected: none");
  EXPECT_CAUGHT(r.ready, r.overflow = true, "OVERFLOW");
  EXPECT_CAUGHT(Steps(r, StepKind::kVisit), r.step->kind = StepKind::kEviction, "no victim");
  EXPECT_CAUGHT(Steps(r, StepKind::kVisit), r.step->kind = StepKind::kFrame, "none has arrived");
}

TEST(TtpChecker, CatchesMissingEffectsAndOverdueTimers) {
  EXPECT_MISSED(Steps(r, StepKind::kFrame), "(mac_rx): overdue");
  EXPECT_MISSED(Steps(r, StepKind::kPiece), "(send): overdue");
  EXPECT_MISSED(Steps(r, StepKind::kTurn), "a link's turn");
  EXPECT_MISSED(Sends(r, Source::kReplay), "(mac_tx): overdue");
  EXPECT_MISSED(r.other_rx.beat, "(other_rx): overdue");
  EXPECT_MISSED(Steps(r, StepKind::kVisit), "a visit to its timer");
  EXPECT_MISSED(
      (r.receive = {}, r.mac_rx.beat && Get(r.mac_rx.beat->data, ttp::field::kTxId) == 0x502),
      "(receive): overdue");
  EXPECT_MISSED(r.send.valid, "room on every channel");
  EXPECT_CAUGHT(r.status, (r.status.reset(), r.status_valid = false), "(status): overdue");
  EXPECT_CAUGHT(r.status, r.status.reset(), "tvalid");
  EXPECT_CAUGHT(r.receive.waiting, r.receive.waiting->data[0] ^= 1, "a beat that waits");
}

TEST(TtpChecker, CatchesFalseExcuses) {
  EXPECT_CAUGHT(r.step && r.step->expected == 0x502, r.step->circumstances.fits = false,
                "room for a frame");
  EXPECT_CAUGHT(r.step, r.step->circumstances.addressed = false, "for this node");
  EXPECT_CAUGHT(r.step, r.step->circumstances.control_room = false, "room for replies");
  EXPECT_CAUGHT(r.step, r.step->circumstances.status_room = false, "room for statuses");
  EXPECT_CAUGHT(r.step, r.step->circumstances.status_spare = false, "half of the statuses");
  EXPECT_CAUGHT(r.step, ++r.step->circumstances.now, "TIME");
  EXPECT_CAUGHT(r.step, r.step->circumstances.remote = true, "remote_i");
  EXPECT_CAUGHT(Steps(r, StepKind::kVisit), r.step->circumstances.drained = false, "drained");
  EXPECT_CAUGHT(Steps(r, StepKind::kVisit), r.step->full = true, "full true");
  ExpectVerdict(Verdict([](Record& r) { return r.receive = {}, false; }), "drained");
  ExpectVerdict(Verdict([](Record& r) {
                  if (r.step && r.step->held != 0) r.step.reset();
                  return r.send_room = 0b111, false;
                }),
                "send_room_o");
}

}  // namespace
}  // namespace d1::test
