// `d1sim ttp recv`: writes what one link delivers, and keeps it if the peer closes that link.
#pragma once

#include <cstddef>
#include <unordered_map>

#include "sim/support/files.h"
#include "sim/ttp/transfer/live_endpoint.h"

namespace d1::sim {

class Receiver final : public Transfer {
 public:
  explicit Receiver(const TransferOptions& options) : options_(options), output_(options.path) {}

  void Run(LiveEndpoint& endpoint) override;
  bool Admits(const golden::ttp::Frame& frame) override;
  [[nodiscard]] bool Releases(const golden::ttp::Frame& frame) const override;
  [[nodiscard]] std::uint64_t bytes() const override { return received_; }

 private:
  struct Link {
    std::uint32_t peer;
    unsigned channel;
  };

  void ReceiveUntilClosed(LiveEndpoint& endpoint);
  void Linger(LiveEndpoint& endpoint);
  void RequireSameBytes(const golden::ttp::Frame& payload);
  [[noreturn]] void Fail(const std::string& cause) const;

  const TransferOptions& options_;
  PendingFile output_;
  std::optional<Link> link_;  // The first that was opened.
  std::uint64_t received_ = 0;
  bool committed_ = false;
  bool close_repeated_ = false;
  std::unordered_map<std::uint32_t, std::size_t> digests_;  // Of the first payloads, by ID.
};

}  // namespace d1::sim
