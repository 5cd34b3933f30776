#include "verif/tests/edge/fake_mesh.h"

#include <algorithm>
#include <bit>
#include <random>
#include <stdexcept>
#include <string>

#include "verif/golden/edge/remote_registers.h"
#include "verif/tests/support/environment.h"

namespace d1::test {

using golden::Flit;
using golden::FlitClass;
using golden::Header;

Bytes Noise(std::size_t size, std::uint64_t salt) {
  std::minstd_rand random(Seed() * 1'000'003 + salt + 1);
  Bytes bytes(size);
  for (std::uint8_t& byte : bytes) byte = 1 + random() % 255;
  return bytes;
}

FakeMesh::FakeMesh(const sim::NodeConfig& config, std::function<void()> run_cycle)
    : flit_bytes_(config.flit_bytes), run_cycle_(std::move(run_cycle)) {
  for (Lane& lane : lanes_) lane.credits = config.mesh_buffers;
}

void FakeMesh::Clock(const std::function<const golden::Link&(const golden::Link&)>& step_edge) {
  const golden::Link in = std::exchange(from_edge_, step_edge(to_edge_));
  if (in.valid) {
    Lane& lane = LaneOf(in.flit_class);
    ++lane.credits_owed;
    lane.arriving.push_back(in.flit);
    if (in.flit.header.last) {
      const std::vector<Flit> flits = std::exchange(lane.arriving, {});
      in.flit_class == FlitClass::kResponse ? TakeResponse(flits) : Serve(flits);
    }
  }
  to_edge_.valid = false;
  to_edge_.credits = 0;
  ++cycles_;
  for (unsigned turn = 0; turn < golden::kFlitClasses; ++turn) {
    const unsigned number = (cycles_ + turn) % golden::kFlitClasses;
    Lane& lane = lanes_[number];
    lane.credits += in.credits >> number & 1;
    if (lane.credits_owed != 0 && !stalls_.Next()) {
      --lane.credits_owed;
      to_edge_.credits |= 1U << number;
    }
    if (to_edge_.valid || lane.waiting.empty() || lane.credits == 0 || stalls_.Next()) continue;
    --lane.credits;
    to_edge_.valid = true;
    to_edge_.flit_class = static_cast<FlitClass>(number);
    to_edge_.flit = lane.waiting.front();
    lane.waiting.pop_front();
  }
}

FakeMesh::Ticket FakeMesh::StartRead(std::uint64_t address, unsigned length) {
  return Start(address, length, nullptr);
}

FakeMesh::Ticket FakeMesh::StartWrite(std::uint64_t address, const Bytes& data) {
  return Start(address, data.size(), &data);
}

// A ticket is its request's tag and source.
FakeMesh::Ticket FakeMesh::Start(std::uint64_t address, unsigned length, const Bytes* data) {
  if (!golden::IsLegalAccess(address, length)) throw std::logic_error("no legal access");
  const Ticket ticket = tickets_.size();
  const golden::Stop source = {static_cast<std::uint8_t>(ticket >> 8 & 31),
                               static_cast<std::uint8_t>(ticket >> 13)};
  Header request =
      golden::RequestHeader(source, data != nullptr, ticket, address, length, flit_bytes_);
  request.destination = golden::kEdgeStop;
  tickets_.push_back({request});
  Queue(golden::RequestClassOf(address), request, request, data != nullptr ? *data : Bytes());
  return ticket;
}

// Lanes with no data are not 0, so that a leak into padding shows.
void FakeMesh::Queue(FlitClass flit_class, Header first, const Header& request, const Bytes& data) {
  Flit flit{first};
  Header place = request;
  auto next = data.begin();
  do {
    flit.data.fill(0xee);
    const auto count = std::min<std::size_t>(
        data.end() - next, golden::BytesInFlit(place.address, place.length, flit_bytes_));
    std::copy_n(next, count, flit.data.begin() + place.address % flit_bytes_);
    next += count;
    if (flit_class != FlitClass::kResponse) flit.header = place;
    flit.header.last = next == data.end();
    LaneOf(flit_class).waiting.push_back(flit);
    place = golden::FollowingHeader(place, flit_bytes_);
  } while (next != data.end());
}

Bytes FakeMesh::DataOf(const std::vector<Flit>& flits, const Header& request) const {
  Bytes data;
  for (const Flit& flit : flits) {
    data.insert(data.end(), flit.data.begin(), flit.data.begin() + flit_bytes_);
  }
  data.erase(data.begin(), data.begin() + request.address % flit_bytes_);
  data.resize(request.length);
  return data;
}

void FakeMesh::TakeResponse(const std::vector<Flit>& flits) {
  const Header& header = flits.front().header;
  if (header.destination.is_edge) {  // External memory answers a peer.
    std::ranges::copy(flits, std::back_inserter(LaneOf(FlitClass::kResponse).waiting));
    return;
  }
  Asked& asked = tickets_.at(header.destination.y << 13 | header.destination.x << 8 | header.tag);
  if (std::exchange(asked.answered, true)) throw std::runtime_error("a second response");
  for (const Flit& flit : flits) {
    if (asked.response.outcome == Outcome::kDone) asked.response.outcome = flit.header.outcome;
  }
  if (!header.writes && asked.response.outcome == Outcome::kDone) {
    asked.response.data = DataOf(flits, asked.request);
  }
}

void FakeMesh::Serve(const std::vector<Flit>& flits) {
  ++accesses_;
  const Header& request = flits.front().header;
  if (request.destination.is_edge) {
    std::ranges::copy(flits, std::back_inserter(LaneOf(FlitClass::kRequest).waiting));
    return;
  }
  Outcome outcome = Outcome::kDone;
  Bytes data;
  if (request.address >= kSecondNode + golden::kRegionBytes) {
    outcome = Outcome::kUnreachable;
  } else if (request.address % golden::kRegionBytes >= kFakeSramBytes) {
    outcome = Outcome::kNoSuchAddress;
  } else if (request.writes) {
    Poke(request.address, DataOf(flits, request));
  } else {
    data = Peek(request.address, request.length);
  }
  Queue(FlitClass::kResponse, golden::ResponseHeader(request, request.destination, outcome, true),
        request, data);
}

Bytes FakeMesh::Peek(std::uint64_t address, std::size_t length) const {
  Bytes data(length);
  sram_.Read(address, data);
  return data;
}

void FakeMesh::RunUntil(const std::function<bool()>& done) {
  constexpr std::uint64_t kLimit = 3'000'000;
  for (std::uint64_t cycle = 0; !done(); ++cycle) {
    if (cycle == kLimit) throw std::runtime_error("waited in vain");
    run_cycle_();
  }
}

void FakeMesh::Run(std::uint64_t cycles) {
  for (; cycles != 0; --cycles) run_cycle_();
}

Response FakeMesh::Await(Ticket ticket) {
  RunUntil([&] { return Answered(ticket); });
  return tickets_[ticket].response;
}

Outcome FakeMesh::Write(std::uint64_t address, const Bytes& data) {
  return Await(StartWrite(address, data)).outcome;
}

Outcome FakeMesh::TrySet(std::uint64_t offset, std::uint32_t value) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(value);
  return Write(golden::kDeviceBase + offset, {bytes.begin(), bytes.end()});
}

void FakeMesh::Set(std::uint64_t offset, std::uint32_t value) {
  if (TrySet(offset, value) != Outcome::kDone) {
    throw std::runtime_error("cannot write register " + std::to_string(offset));
  }
}

std::uint32_t FakeMesh::Get(std::uint64_t offset) {
  const Bytes data = Read(golden::kDeviceBase + offset, 4).data;
  if (data.empty()) throw std::runtime_error("cannot read register " + std::to_string(offset));
  return std::bit_cast<std::uint32_t>(std::array{data[0], data[1], data[2], data[3]});
}

void FakeMesh::OpenTo(std::uint32_t peer, std::uint64_t first, std::uint64_t last) {
  namespace reg = golden::edge::reg;
  Set(reg::kPeers, 0xff00'0000 | peer);
  SetWindow(0, first, last, reg::kAllowsReads | reg::kAllowsWrites);
  Set(reg::kControl, reg::kCarry | reg::kServe);
}

void FakeMesh::SetWindow(unsigned window, std::uint64_t first, std::uint64_t last,
                         std::uint32_t allows) {
  const std::uint64_t words = golden::edge::reg::kWindows + 16 * window;
  Set(words + 12, 0);
  Set(words, first);
  Set(words + 4, first >> 32);
  Set(words + 8, last);
  Set(words + 12, last >> 32 | allows);
}

}  // namespace d1::test
