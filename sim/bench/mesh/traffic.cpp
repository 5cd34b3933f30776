#include "sim/bench/mesh/traffic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/mismatch.h"

namespace d1::sim {
namespace {

std::uint32_t FlowKey(golden::Stop source, golden::Stop destination, golden::FlitClass flit_class) {
  const auto bits = [](golden::Stop stop) { return stop.is_edge << 10 | stop.y << 5 | stop.x; };
  return bits(source) << 13 | bits(destination) << 2 | static_cast<unsigned>(flit_class);
}

}  // namespace

golden::Flit FlitOf(const TestPacket& packet, unsigned index, unsigned flit_bytes) {
  // Knuth's MMIX generator, which unlike mt19937 costs nothing to seed.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005, 1442695040888963407, 0>
      random(packet.serial << 16 | index);
  golden::Flit flit;
  flit.header = {.destination = packet.destination,
                 .source = packet.source,
                 .last = index + 1 == packet.flits,
                 .writes = random() >> 63 != 0,
                 .tag = static_cast<std::uint8_t>(random() >> 56),
                 .outcome = static_cast<golden::Outcome>((random() >> 32) % 5),
                 .address = random(),
                 .length = static_cast<std::uint16_t>(random() >> 54)};
  for (unsigned byte = 0; byte < flit_bytes; byte += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&flit.data[byte], &word, sizeof word);
  }
  return flit;
}

Terminal::Terminal(unsigned flit_bytes, unsigned mesh_buffers) : flit_bytes_(flit_bytes) {
  for (Lane& lane : lanes_) lane.credits = mesh_buffers;
}

void Terminal::Offer(const TestPacket& packet) {
  lanes_[static_cast<unsigned>(packet.flit_class)].packets.push_back(packet);
}

void Terminal::Withdraw() {
  for (Lane& lane : lanes_) lane.packets.resize(lane.sent == 0 ? 0 : 1);
}

bool Terminal::HasPackets() const {
  return std::ranges::any_of(lanes_, [](const Lane& lane) { return !lane.packets.empty(); });
}

void Terminal::Block(golden::FlitClass flit_class, bool blocked) {
  lanes_[static_cast<unsigned>(flit_class)].blocked = blocked;
}

std::optional<TestPacket> Terminal::Step(const golden::Link& in) {
  if (in.valid) ++lanes_[static_cast<unsigned>(in.flit_class)].buffered;
  out_.credits = 0;
  for (unsigned flit_class = 0; flit_class < golden::kFlitClasses; ++flit_class) {
    Lane& lane = lanes_[flit_class];
    lane.credits += in.credits >> flit_class & 1;
    if (lane.buffered == 0 || lane.blocked) continue;
    --lane.buffered;
    out_.credits |= 1U << flit_class;
  }

  out_.valid = false;
  for (unsigned turn = 0; turn < golden::kFlitClasses; ++turn) {
    last_class_ = (last_class_ + 1) % golden::kFlitClasses;
    Lane& lane = lanes_[last_class_];
    if (lane.packets.empty() || lane.credits == 0) continue;
    const TestPacket packet = lane.packets.front();
    const unsigned index = lane.sent++;
    --lane.credits;
    out_.valid = true;
    out_.flit_class = packet.flit_class;
    out_.flit = FlitOf(packet, index, flit_bytes_);
    if (out_.flit.header.last) {
      lane.packets.pop_front();
      lane.sent = 0;
    }
    return index == 0 ? std::optional(packet) : std::nullopt;
  }
  return std::nullopt;
}

void Deliveries::Expect(const TestPacket& packet) {
  flows_[FlowKey(packet.source, packet.destination, packet.flit_class)].packets.push_back(packet);
}

std::optional<TestPacket> Deliveries::Observe(golden::Stop at, const golden::Link& link) {
  const golden::Header& header = link.flit.header;
  const auto found = flows_.find(FlowKey(header.source, at, link.flit_class));
  if (found == flows_.end() ||
      link.flit != FlitOf(found->second.packets.front(), found->second.arrived, flit_bytes_)) {
    throw lockstep::Mismatch(fmt::format("{} got a flit that is not the next from its source: {}",
                                         golden::StopName(at), golden::HeaderText(header)));
  }

  Flow& flow = found->second;
  flow.arrived = header.last ? 0 : flow.arrived + 1;
  if (!header.last) return std::nullopt;
  const TestPacket packet = flow.packets.front();
  flow.packets.pop_front();
  if (flow.packets.empty()) flows_.erase(found);
  return packet;
}

}  // namespace d1::sim
