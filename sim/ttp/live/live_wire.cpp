#include "sim/ttp/live/live_wire.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <utility>

#include "sim/support/error.h"
#include "sim/support/statistics.h"
#include "sim/ttp/live/host_port.h"
#include "verif/golden/ttp/intake.h"

namespace d1::sim {
namespace {

std::unique_ptr<HostPort> OpenPort(const WireOptions& options, std::size_t payload_bytes) {
  std::unique_ptr<HostPort> port =
      options.kind == WireKind::kUnix  ? OpenUnixPort(options.local, options.remote)
      : options.kind == WireKind::kTap ? OpenTapPort(options.local)
                                       : OpenEthernetPort(options.local);
  const std::size_t needed =
      golden::ttp::kHeaderBytes - golden::ttp::kEthernetHeaderBytes + payload_bytes;
  if (needed > port->Mtu().value_or(needed)) {
    throw BadInput(fmt::format("the MTU of {} is {}, and payloads of {} bytes need {}",
                               options.local, *port->Mtu(), payload_bytes, needed));
  }
  return port;
}

std::uint64_t Microseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace

// Keeps the frames for which the port has no room yet: a Unix socket may hold as few as ten, and
// would lose most of each window.
class LiveWire::Backlog final : public Wire {
 public:
  explicit Backlog(std::unique_ptr<HostPort> port) : port_(std::move(port)) {}

  void Send(WireFrame frame) override {
    if (frame.bad_fcs) return;
    if (frames_.size() < kCapacity) {
      frames_.push_back(std::move(frame.bytes));
    } else {
      ++undelivered_;
    }
    Flush();
  }

  std::optional<WireFrame> Poll() override {
    Flush();
    const ssize_t length = read(port_->descriptor(), buffer_.data(), buffer_.size());
    if (length < 0 && errno == EBADFD) {
      throw Error(ExitStatus::kWriteFailed, "the TAP device is gone");
    }
    if (length <= 0) return std::nullopt;
    return WireFrame{.bytes = {buffer_.begin(), buffer_.begin() + length}};
  }

  [[nodiscard]] const HostPort& port() const { return *port_; }
  [[nodiscard]] bool empty() const { return frames_.empty(); }
  [[nodiscard]] std::uint64_t undelivered() const { return undelivered_; }

 private:
  static constexpr std::size_t kCapacity = 256;

  void Flush() {
    for (; !frames_.empty(); frames_.pop_front()) {
      const HostPort::Sent sent = port_->Send(frames_.front());
      if (sent == HostPort::Sent::kLater) return;
      undelivered_ += sent == HostPort::Sent::kLost;
    }
  }

  std::unique_ptr<HostPort> port_;
  std::deque<golden::ttp::Bytes> frames_;
  std::uint64_t undelivered_ = 0;
  std::array<std::uint8_t, PcapWriter::kMaxFrameBytes> buffer_{};
};

LiveWire::LiveWire(const WireOptions& options, std::size_t payload_bytes)
    : host_(std::make_unique<Backlog>(OpenPort(options, payload_bytes))),
      faulty_(*host_, options.faults, options.seed.value_or(1), Microseconds) {
  if (options.pcap_path.empty()) return;
  CheckOutputPath(options.pcap_path);
  capture_.emplace(options.pcap_path);
}

LiveWire::~LiveWire() = default;

void LiveWire::Send(WireFrame frame) {
  if (capture_) capture_->Write(frame.bytes);
  faulty_.Send(std::move(frame));
}

std::optional<WireFrame> LiveWire::Poll() {
  std::optional<WireFrame> frame = faulty_.Poll();
  // With no FCS in the file, a corrupted frame would pass for a good one.
  if (capture_ && frame && !frame->bad_fcs) capture_->Write(frame->bytes);
  return frame;
}

bool LiveWire::Wait(std::chrono::milliseconds limit, int input) const {
  // Nothing signals that a delay is over, or that the peer's socket has room again.
  if (sending() || !faulty_.inward().empty()) limit = std::min(limit, std::chrono::milliseconds(1));
  std::array<pollfd, 2> watched{{{host_->port().descriptor(), POLLIN, 0}, {input, POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(limit.count()));
  return watched[1].revents != 0;
}

bool LiveWire::sending() const { return !host_->empty() || !faulty_.outward().empty(); }

const std::string& LiveWire::trouble() const { return host_->port().trouble(); }

void LiveWire::AddStatistics(Statistics* statistics) const {
  const WireCounts& out = faulty_.outward().counts();
  const WireCounts& in = faulty_.inward().counts();
  statistics->SetCount("wire_sent", out.sent);
  statistics->SetCount("wire_received", in.sent);
  statistics->SetCount("wire_undelivered", host_->undelivered());
  statistics->SetCount("wire_lost", out.lost + in.lost);
  statistics->SetCount("wire_duplicated", out.duplicated + in.duplicated);
  statistics->SetCount("wire_reordered", out.reordered + in.reordered);
  statistics->SetCount("wire_corrupted", out.corrupted + in.corrupted);
}

}  // namespace d1::sim
