// What an endpoint's MAC side is plugged into.
#pragma once

#include <optional>

#include "verif/golden/ttp/ports.h"

namespace d1::sim {

using golden::ttp::WireFrame;

// Neither call waits. A wire may lose any frame, and one that cannot carry a bad FCS drops such.
class Wire {
 public:
  virtual ~Wire() = default;

  virtual void Send(WireFrame frame) = 0;
  // The next frame that has arrived.
  virtual std::optional<WireFrame> Poll() = 0;
};

}  // namespace d1::sim
