#include "sim/bench/mesh/load.h"

#include <stdexcept>

namespace d1::sim {
namespace {

constexpr double kHotShare = 0.05;

// Half the packets are one flit, as reads and their like are. The rest are two to eight.
constexpr double kMeanFlits = 3;
unsigned DrawFlits(std::mt19937_64& random) { return random() % 2 == 0 ? 1 : 2 + random() % 7; }

// Mirrored in the diagonal, and scaled to a mesh that is not square.
golden::Stop Transposed(const RouterMesh& mesh, golden::Stop stop) {
  return {static_cast<std::uint8_t>(stop.y * mesh.width() / mesh.height()),
          static_cast<std::uint8_t>(stop.x * mesh.height() / mesh.width())};
}

golden::Stop DrawDestination(const RouterMesh& mesh, Pattern pattern, golden::Stop source,
                             std::mt19937_64& random) {
  if (pattern == Pattern::kTranspose && mesh.IsAlive(Transposed(mesh, source))) {
    return Transposed(mesh, source);
  }
  if (pattern == Pattern::kHotSpot && std::bernoulli_distribution(kHotShare)(random)) {
    return golden::kEdgeStop;
  }
  return mesh.stops()[random() % mesh.stops().size()];
}

void OfferFor(unsigned cycles, RouterMesh& mesh, const Load& load, std::mt19937_64& random) {
  std::bernoulli_distribution sends(load.rate / kMeanFlits);
  for (unsigned cycle = 0; cycle < cycles; ++cycle) {
    for (const golden::Stop source : mesh.stops()) {
      if (!sends(random)) continue;
      const golden::Stop destination = DrawDestination(mesh, load.pattern, source, random);
      const auto flit_class = static_cast<golden::FlitClass>(random() % golden::kFlitClasses);
      mesh.Send(source, destination, flit_class, DrawFlits(random));
    }
    mesh.Tick();
  }
}

}  // namespace

LoadResult RunLoad(RouterMesh& mesh, const Load& load, std::mt19937_64& random) {
  OfferFor(load.warm_up_cycles, mesh, load, random);
  const RouterMesh::Counts before = mesh.counts();
  OfferFor(load.measured_cycles, mesh, load, random);
  const RouterMesh::Counts after = mesh.counts();
  mesh.Withdraw();
  if (!mesh.Drain()) throw std::runtime_error("the mesh does not drain");

  const auto chances = static_cast<double>(load.measured_cycles * mesh.stops().size());
  return {.offered = static_cast<double>(after.offered_flits - before.offered_flits) / chances,
          .accepted = static_cast<double>(after.flits - before.flits) / chances,
          .latency = static_cast<double>(after.latency - before.latency) /
                     static_cast<double>(after.packets - before.packets)};
}

}  // namespace d1::sim
