#include "verif/lockstep/mesh/mesh_checker.h"

#include <fmt/core.h>

#include <string>
#include <utility>

#include "verif/golden/mesh/packet.h"

namespace d1::lockstep {
namespace {

using golden::FlitClass;

std::string RouteText(const golden::Route& route) {
  return fmt::format("side {} for {}", static_cast<unsigned>(route.side),
                     golden::StopName(route.destination));
}

}  // namespace

void MeshChecker::OnRouteWritten(const Site& site) {
  written_routes_.push_back({std::exchange(state_.last_route, {}), reporter_.now(), site});
}

unsigned MeshChecker::ClassOf(const golden::Link& link) const {
  const auto number = static_cast<unsigned>(link.flit_class);
  if (number >= golden::kFlitClasses) {
    reporter_.Fail(std::nullopt, "class of a flit", "0, 1 or 2", std::to_string(number));
  }
  return number;
}

void MeshChecker::OnArrival(const golden::Link& to_node) {
  for (unsigned number = 0; to_node.credits != 0 && number < golden::kFlitClasses; ++number) {
    uncredited_[number] -= to_node.credits >> number & 1;
  }
  if (!to_node.valid) return;
  if (static_cast<FlitClass>(ClassOf(to_node)) != FlitClass::kResponse) {
    target_.OnRequest(to_node.flit_class, to_node.flit);
  } else if (to_node.flit.header.destination == state_.config.place.stop()) {
    dma_.OnResponse(to_node.flit);
  }
}

void MeshChecker::OnDeparture(const golden::Link& from_node) {
  ++uncredited_[ClassOf(from_node)];
  if (from_node.flit_class == FlitClass::kResponse) {
    target_.OnResponse(from_node.flit);
  } else {
    dma_.OnRequest(from_node.flit_class, from_node.flit);
  }
}

void MeshChecker::OnRead(Owner owner, std::uint64_t line) {
  if (owner == Owner::kTarget) {
    target_.OnRead(line);
  } else if (owner == Owner::kDma) {
    dma_.OnLocalRead(line);
  } else {
    dma_.OnListRead(line);
  }
}

Writer MeshChecker::OnWrite(Owner owner, std::uint64_t line, const LineRecord& record) {
  if (owner == Owner::kTarget) {
    target_.OnWrite(line, record);
    return {"a request from the mesh"};
  }
  dma_.OnLocalWrite(line, record);
  return {"DMA", dma_.site()};
}

void MeshChecker::EndCycle(const MeshRecords& records) {
  if (records.post.valid) target_.OnPost(records.post);
  if (records.from_node.valid) OnDeparture(records.from_node);
  if (records.completion.valid) dma_.OnCompletion(records.completion);
  if (dma_.Busy()) {
    dma_.CheckDeadline(MayBeFull(FlitClass::kOutbound) || MayBeFull(FlitClass::kRequest));
  }
  if (target_.Busy()) target_.EndCycle(MayBeFull(FlitClass::kResponse));
  if (records.route.valid || !written_routes_.empty() || !recorded_routes_.empty()) {
    CheckRoutes(records.route);
  }
}

void MeshChecker::CheckRoutes(const golden::Route& record) {
  if (record.valid) {
    const golden::Stop to = record.destination.is_edge ? golden::kEdgeStop : record.destination;
    recorded_routes_.push_back(
        {{true, golden::SideOf(static_cast<unsigned>(record.side)), to}, reporter_.now()});
  }
  const auto is_old = [&](const std::deque<TimedRoute>& routes) {
    return !routes.empty() && reporter_.now() - routes.front().cycle > kSkewCycles;
  };
  if (!written_routes_.empty() && !recorded_routes_.empty()) {
    const TimedRoute& written = written_routes_.front();
    if (written.route != recorded_routes_.front().route) {
      reporter_.Fail(written.site, "route", RouteText(written.route),
                     RouteText(recorded_routes_.front().route));
    }
    written_routes_.pop_front();
    recorded_routes_.pop_front();
  } else if (is_old(written_routes_)) {
    reporter_.Fail(written_routes_.front().site, "route", RouteText(written_routes_.front().route),
                   "none");
  } else if (is_old(recorded_routes_)) {
    reporter_.Fail(std::nullopt, "route", "none, as meshroute was not written",
                   RouteText(recorded_routes_.front().route));
  }
}

}  // namespace d1::lockstep
