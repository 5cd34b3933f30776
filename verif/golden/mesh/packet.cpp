#include "verif/golden/mesh/packet.h"

#include <fmt/core.h>

namespace d1::golden {

Outcome OutcomeAtNode(const Header& request, const Config& config) {
  if (request.destination != config.place.stop()) return Outcome::kUnreachable;
  const bool in_sram = request.address % kRegionBytes + request.length <= config.sram_bytes;
  const bool posts = request.writes && IsSemaphore(request.address, request.length);
  return in_sram || posts ? Outcome::kDone : Outcome::kNoSuchAddress;
}

std::string StopName(Stop stop) {
  return stop.is_edge ? "the edge" : fmt::format("node ({}, {})", stop.x, stop.y);
}

std::string HeaderText(const Header& header) {
  return fmt::format("{{{} from {} to {}, tag {}, address {:#x}, length {}, outcome {}{}}}",
                     header.writes ? "write" : "read", StopName(header.source),
                     StopName(header.destination), header.tag, header.address, header.length,
                     static_cast<unsigned>(header.outcome), header.last ? ", last" : "");
}

}  // namespace d1::golden
