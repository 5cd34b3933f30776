// The edge's checker must object when one thing in a good run is changed.
#include "verif/lockstep/edge/checker.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "verif/golden/edge/service.h"
#include "verif/golden/ttp/registers.h"
#include "verif/lockstep/mismatch.h"
#include "verif/lockstep/reporter.h"
#include "verif/tests/edge/edge_bench.h"

namespace d1::test {
namespace {

using golden::FlitClass;
using lockstep::edge::Record;

// A little of everything, as chip 1 sees it.
std::vector<Record> RecordGoodRun() {
  namespace reg = golden::edge::reg;
  std::vector<Record> records;
  EdgeBench bench;
  EdgeBench::Chip& chip = bench.Add(1, "fpga", {.latency = 5});
  EdgeBench::Chip& other = bench.Add(2, "fpga");
  other.OpenTo(1);
  chip.on_cycle = [&](const Record& record) { records.push_back(record); };
  chip.Set(reg::kTag, 0x1200);  // The replay has not seen the set-up.
  chip.Set(golden::ttp::reg::kControl, 1);
  chip.OpenTo(2, kFirstNode, kFirstNode + 99);
  chip.Write(golden::kExternalBase + 3, Noise(20));
  chip.Read(golden::kExternalBase + 3, 20);
  chip.Write(OnChip(2, kFirstNode + 3), Noise(20));
  chip.Read(OnChip(2, kFirstNode + 3), 20);
  other.Write(OnChip(1, kFirstNode + 3), Noise(20));
  other.Read(OnChip(1, kFirstNode + 3), 20);
  other.Write(OnChip(1, kFirstNode + 100), Noise(1));
  chip.Write(OnChip(2, golden::kStreamBase + 0x2000), Noise(20));
  other.Write(OnChip(1, golden::kStreamBase + 0x2000), Noise(20));
  chip.Run(400);
  chip.Read(golden::edge::kMailboxData, 20);
  chip.Read(golden::edge::kEvent, 4);
  chip.Read(golden::edge::kRoom, 4);
  chip.Get(reg::kRefused);
  chip.Get(reg::kRefusedPeer);
  chip.Read(0, 4);
  chip.Run(10);
  records.resize(records.size() + 2 * lockstep::kPatienceCycles, records.back());
  return records;
}

bool Sends(const Record& record, FlitClass flit_class) {
  return record.out.valid && record.out.flit_class == flit_class;
}

bool Responds(const Record& record, unsigned tag) {
  return Sends(record, FlitClass::kResponse) && record.out.flit.header.tag == tag;
}

bool SendsOn(const Record& record, unsigned channel) {
  return record.engine.send.beat && record.engine.message.channel == channel;
}

bool Accesses(const Record& record, unsigned address) {
  return record.remote_access && record.remote_access->address == address;
}

// The tags of the good run's requests.
enum Tag : std::uint8_t {
  kMemoryWrite = 9,
  kMemoryRead,
  kRemoteWrite,
  kRemoteRead,
  kStreamWrite,
  kMailboxRead,
  kEventRead,
  kRoomRead,
  kNowhereRead = 19,
};

struct Fault {
  const char* objection;
  std::function<bool(const Record&)> when;
  std::function<void(Record&)> change;
  unsigned skips = 0;  // Of the cycles that `when` picks.
};

std::vector<Fault> Faults() {
  namespace reg = golden::edge::reg;
  const auto writes_beat = [](const Record& r) { return r.master.w.valid && r.slave.w_ready; };
  const auto accesses = [](const Record& r) { return Sends(r, FlitClass::kRequest); };
  const auto responds = [](unsigned tag) {
    return [=](const Record& r) { return Responds(r, tag); };
  };
  const auto sends_on = [](unsigned channel) {
    return [=](const Record& r) { return SendsOn(r, channel); };
  };
  const auto at = [](unsigned address) {
    return [=](const Record& r) { return Accesses(r, address); };
  };
  const auto flip_flit = [](Record& r) { r.out.flit.data[4] ^= 1; };
  const auto flip_sent = [](Record& r) { r.engine.send.beat->data[1] ^= 0x10; };
  const auto flip_register = [](Record& r) { r.remote_access->read ^= 1; };
  const auto give_up = [](Record& r) { r.out.flit.header.outcome = Outcome::kUnreachable; };
  return {
      {"AR for", [](const Record& r) { return r.master.ar.valid; },
       [](Record& r) { r.master.ar.address += 8; }},
      {"AW for", [](const Record& r) { return r.master.aw.valid; },
       [](Record& r) { --r.master.aw.beats; }},
      {"AR: expected no burst", accesses,
       [](Record& r) { r.master.ar.valid = r.slave.ar_ready = true; }},
      {"WSTRB", writes_beat, [](Record& r) { r.master.w.strobes |= 1; }},
      {"WDATA", writes_beat, [](Record& r) { r.master.w.data[7] ^= 1; }},
      {"a response: expected none",
       [](const Record& r) { return r.slave.b_valid && r.master.b_ready; },
       [](Record& r) { r.slave.b_valid = false; }},
      {"expected outcome 2", [](const Record& r) { return r.slave.r_valid && r.master.r_ready; },
       [](Record& r) { r.slave.r_response = lockstep::edge::AxiResponse::kSlaveError; }},
      {"byte 1", responds(kMemoryRead), flip_flit},
      {"a response: expected none", responds(kMemoryWrite),
       [](Record& r) { ++r.out.flit.header.tag; }},
      {"a flit's header", responds(kMemoryRead), [](Record& r) { r.out.flit.header.length = 1; }},
      {"credits of class", accesses, [](Record& r) { r.out.credits |= 1; }},
      {"the endpoint's registers", at(reg::kTag), [](Record& r) { r.remote_access->written ^= 1; }},
      {"a read of 0x1014", at(reg::kRefused), flip_register},
      {"a read of 0x1030", at(reg::kRefusedPeer), flip_register},
      {"the message for", sends_on(0), flip_sent, 3},  // In the header's padding.
      {"the message for", sends_on(0), flip_sent, 9},
      {"the message for", [](const Record& r) { return SendsOn(r, 0) && r.engine.send.beat->last; },
       [](Record& r) { ++r.engine.message.peer; }},
      {"a response: expected none", responds(kRemoteRead), flip_flit},
      {"a response: expected none", responds(kRemoteWrite), give_up},
      {"a response: expected none",
       [](const Record& r) { return r.engine.receive.beat && r.engine.payload.channel == 1; },
       [](Record& r) { r.engine.receive.beat->data[5] ^= 1; }},
      {"an access for a peer", accesses, flip_flit},
      {"an access for a peer",
       [](const Record& r) {
         return r.engine.receive.beat && r.engine.receive.beat->last &&
                r.engine.payload.channel == 0;
       },
       [](Record& r) { ++r.engine.payload.peer; }},
      {"its access, and memory's answer",
       [](const Record& r) { return r.in.valid && r.in.flit_class == FlitClass::kResponse; },
       [](Record& r) { r.in.flit.header.last = false; }},
      {"the reply to a read of 20 B at 0x8000000003, tag", sends_on(1), flip_sent,
       16},  // Before its data.
      {"the reply to a write of 1 B", sends_on(1),
       [](Record& r) { r.engine.send.beat->data[2] = 1; }, 19},
      {"bytes for 0x2 on channel 2, byte 1", sends_on(2), flip_sent},
      {"byte 4", responds(kMailboxRead), flip_flit},
      {"byte 0", responds(kEventRead), flip_flit},
      {"byte 0", responds(kRoomRead), [](Record& r) { r.out.flit.data[0] ^= 4; }},
      {"expected a response or a credit", responds(kNowhereRead),
       [](Record& r) { r.out.flit.header.last = false; }},
  };
}

std::string Replay(const std::vector<Record>& records, const Fault* fault) {
  lockstep::edge::Checker checker(
      sim::EdgeSizes(sim::FindConfig("fpga"), sim::ExternalMemoryOptions().bytes));
  unsigned picked = 0;
  try {
    for (Record record : records) {
      if (fault != nullptr && fault->when(record) && picked++ == fault->skips)
        fault->change(record);
      checker.Step(record);
    }
  } catch (const lockstep::Mismatch& mismatch) {
    return mismatch.what();
  }
  return "";
}

TEST(EdgeChecker, ObjectsToEachFault) {
  const std::vector<Record> records = RecordGoodRun();
  ASSERT_EQ(Replay(records, nullptr), "");
  unsigned number = 0;
  for (const Fault& fault : Faults()) {
    EXPECT_THAT(Replay(records, &fault), testing::HasSubstr(fault.objection)) << "fault " << number;
    ++number;
  }
}

}  // namespace
}  // namespace d1::test
