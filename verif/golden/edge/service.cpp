#include "verif/golden/edge/service.h"

#include "verif/golden/ttp/frame.h"

namespace d1::golden::edge {
namespace {

Service DeviceServiceOf(const Header& request) {
  const std::uint64_t address = request.address;
  if (address - kMailboxData < ttp::kMaxPayloadBytes) {
    return request.writes ? Service::kNothing : Service::kMailbox;
  }
  if (request.length != 4 || address % 4 != 0 || address > kRoom) return Service::kNothing;
  return address < kMailbox ? Service::kRegister : Service::kMailbox;
}

Service StreamServiceOf(const Header& request, Switches switches) {
  const std::uint64_t offset = OffsetOf(request.address);
  const unsigned channel = StreamChannelOf(offset);
  if (!request.writes || channel >= ttp::kChannels || !IsPlain(channel, switches.carries)) {
    return Service::kNothing;
  }
  const std::uint64_t first_port = offset - channel * kStreamStride;
  if (first_port != kStreamBase && first_port != kStreamClose) return Service::kNothing;
  return switches.enabled ? Service::kStream : Service::kStreamOff;
}

}  // namespace

Service ServiceOf(const Header& request, std::uint64_t external_bytes, Switches switches) {
  if (IsExternal(request.address, request.length, external_bytes)) return Service::kMemory;
  if (request.source.is_edge) return Service::kNothing;  // It came from another chip.
  const Region region = RegionOf(request.address);
  if (region == Region::kDevices) return DeviceServiceOf(request);
  if (region != Region::kOtherChip) return Service::kNothing;
  if (RegionOf(OffsetOf(request.address)) == Region::kStreams) {
    return StreamServiceOf(request, switches);
  }
  return switches.enabled && switches.carries ? Service::kRemote : Service::kRemoteOff;
}

}  // namespace d1::golden::edge
