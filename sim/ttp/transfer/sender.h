// `d1sim ttp send`: streams the input to one peer, and closes the link once all is acknowledged.
#pragma once

#include "sim/ttp/transfer/input_stream.h"
#include "sim/ttp/transfer/live_endpoint.h"

namespace d1::sim {

class Sender final : public Transfer {
 public:
  explicit Sender(const TransferOptions& options);

  void Run(LiveEndpoint& endpoint) override;
  bool Admits(const golden::ttp::Frame& frame) override;
  [[nodiscard]] std::uint64_t bytes() const override { return acknowledged_; }

 private:
  [[nodiscard]] bool WantsInput(LiveEndpoint& endpoint) const;
  void Feed(LiveEndpoint& endpoint);
  // Returns whether the link has closed in good order.
  bool Handle(const golden::ttp::Status& status, LiveEndpoint& endpoint);
  [[nodiscard]] std::string WhyStalled() const;
  [[noreturn]] void Fail(const std::string& cause) const;

  const TransferOptions& options_;
  std::uint32_t peer_;
  unsigned channel_;
  InputStream input_;
  std::uint64_t queued_ = 0;
  std::uint64_t acknowledged_ = 0;
  bool opened_ = false;
  bool closing_ = false;                            // The input has ended.
  std::optional<golden::ttp::Opcode> last_answer_;  // Since the last progress.
};

}  // namespace d1::sim
