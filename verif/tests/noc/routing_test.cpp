// The route planner and its check, and meshes of RTL routers that follow their tables.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "sim/bench/mesh/load.h"
#include "sim/bench/mesh/router_mesh.h"
#include "sw/include/d1/routes.h"
#include "verif/golden/mesh/routing_table.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::Stop;

// A mesh with planned tables, and a judge of them that shares nothing with the library.
class Plan {
 public:
  Plan(unsigned width, unsigned height, const std::vector<Stop>& dead = {})
      : topology_{width, height, dead_.data()}, tables_(d1_routes_bytes(&topology_), 0xFF) {
    for (const Stop node : dead) dead_[IndexOf(node)] = true;
    EXPECT_EQ(d1_routes_plan(&topology_, tables_.data(), cut_off_.data()), D1_ROUTES_OK);
    for (unsigned node = 0; node < width * height; ++node) {
      stops.push_back(
          {static_cast<std::uint8_t>(node % width), static_cast<std::uint8_t>(node / width)});
    }
    std::ranges::copy_if(stops, std::back_inserter(live), [&](Stop node) { return Lives(node); });
    stops.push_back(golden::kEdgeStop);
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  std::uint8_t& Entry(Stop router, Stop to) {
    return tables_[d1_routes_entry(&topology_, IndexOf(router), IndexOf(to))];
  }
  [[nodiscard]] const std::vector<std::uint8_t>& tables() const { return tables_; }
  [[nodiscard]] bool IsCutOff(Stop stop) const { return cut_off_[IndexOf(stop)]; }
  [[nodiscard]] d1_routes_verdict Check() const {
    return d1_routes_check(&topology_, tables_.data());
  }
  [[nodiscard]] std::string Verdict() const {
    std::array<char, D1_ROUTES_TEXT_BYTES> text{};
    return d1_routes_explain(&topology_, Check(), text.data());
  }

  // Hops over live links from a node to each stop, or -1.
  [[nodiscard]] std::vector<int> Distances(Stop from) const {
    std::vector<int> hops(stops.size(), -1);
    std::vector<Stop> reached = {from};
    hops[IndexOf(from)] = 0;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (unsigned side = D1_SIDE_NORTH; side <= D1_SIDE_WEST; ++side) {
        const Stop node = Beside(reached[next], side);
        if (!Lives(node) || hops[IndexOf(node)] >= 0) continue;
        hops[IndexOf(node)] = hops[IndexOf(reached[next])] + 1;
        reached.push_back(node);
      }
    }
    hops.back() = hops.front();
    return hops;
  }

  struct Judgement {
    bool safe = false;
    double stretch = 0;         // All routes' hops, over the fewest possible.
    unsigned busiest_link = 0;  // The routes that share it.
  };

  // Follows every route to its end, and then looks for a cycle among the links.
  Judgement Judge() {
    std::vector<std::set<unsigned>> followers(golden::kSides * stops.size());
    std::vector<unsigned> loads(followers.size());
    double hops = 0, fewest = 0;
    for (const Stop from : live) {
      const std::vector<int> distances = Distances(from);
      for (const Stop to : stops) {
        std::vector<unsigned> links;
        Stop at = from;
        const auto arrived = [&] {
          return to.is_edge ? at == Stop{} && Entry(at, to) == D1_SIDE_WEST
                            : at == to && Entry(at, to) == D1_SIDE_LOCAL;
        };
        while (!arrived() && Entry(at, to) != D1_SIDE_LOCAL) {
          links.push_back(golden::kSides * IndexOf(at) + Entry(at, to));
          at = Beside(at, Entry(at, to));
          if (!Lives(at) || links.size() > stops.size()) return {};
        }
        if (arrived() != (distances[IndexOf(to)] >= 0)) return {};
        for (std::size_t hop = 0; hop < links.size(); ++hop) {
          ++loads[links[hop]];
          if (hop > 0) followers[links[hop - 1]].insert(links[hop]);
        }
        hops += static_cast<double>(links.size());
        fewest += std::max(distances[IndexOf(to)], 0);
      }
    }
    return {IsAcyclic(followers), hops / fewest, std::ranges::max(loads)};
  }

  std::vector<Stop> stops;  // Dead or alive, and then the edge.
  std::vector<Stop> live;

 private:
  static constexpr unsigned kMostStops = D1_MESH_MAX_SIDE * D1_MESH_MAX_SIDE + 1;

  static Stop Beside(Stop node, unsigned side) {
    node.x += (side == D1_SIDE_EAST) - (side == D1_SIDE_WEST);
    node.y += (side == D1_SIDE_SOUTH) - (side == D1_SIDE_NORTH);
    return node;
  }

  // A topological sort takes every link only if there is no cycle.
  static bool IsAcyclic(const std::vector<std::set<unsigned>>& followers) {
    std::vector<unsigned> leaders(followers.size()), sorted;
    for (const auto& links : followers) {
      for (const unsigned link : links) ++leaders[link];
    }
    for (unsigned link = 0; link < leaders.size(); ++link) {
      if (leaders[link] == 0) sorted.push_back(link);
    }
    for (std::size_t next = 0; next < sorted.size(); ++next) {
      for (const unsigned link : followers[sorted[next]]) {
        if (--leaders[link] == 0) sorted.push_back(link);
      }
    }
    return sorted.size() == followers.size();
  }

  [[nodiscard]] unsigned IndexOf(Stop stop) const {
    return stop.is_edge ? d1_routes_edge(&topology_) : stop.y * topology_.width + stop.x;
  }
  [[nodiscard]] bool Lives(Stop node) const {
    return node.x < topology_.width && node.y < topology_.height && !dead_[IndexOf(node)];
  }

  std::array<bool, kMostStops> dead_{}, cut_off_{};
  d1_topology topology_;
  std::vector<std::uint8_t> tables_;
};

std::vector<Stop> RandomNodes(unsigned width, unsigned height, unsigned count,
                              std::mt19937_64& random) {
  std::vector<Stop> nodes(count);
  for (Stop& node : nodes) {
    node = {static_cast<std::uint8_t>(random() % width),
            static_cast<std::uint8_t>(random() % height)};
  }
  return nodes;
}

// On 2 x 2, packets for the far corner all go clockwise.
void RouteInARing(Plan& plan) {
  plan.Entry({1, 0}, {0, 1}) = D1_SIDE_SOUTH;
  plan.Entry({0, 1}, {1, 0}) = D1_SIDE_NORTH;
}

TEST(Routes, AreTheResetTablesWhenNoNodeIsDead) {
  Plan plan(5, 3);
  for (const Stop router : plan.live) {
    const golden::RoutingTable table({router.x, router.y, 5, 3}, golden::kMaxMeshSide);
    for (const Stop to : plan.stops) {
      ASSERT_EQ(golden::SideOf(plan.Entry(router, to)), table.SideFor(to));
    }
  }
  EXPECT_EQ(plan.Verdict(), "the routes are safe");
}

TEST(Routes, AreSafeAndCompleteAroundRandomDeadNodes) {
  std::mt19937_64 random(Seed());
  unsigned split = 0;
  for (unsigned trial = 0; trial < 400; ++trial) {
    const unsigned width = 1 + random() % 8, height = 1 + random() % 8;
    const unsigned dead = 1 + random() % (1 + width * height / 3);
    Plan plan(width, height, RandomNodes(width, height, dead, random));
    ASSERT_TRUE(plan.Judge().safe) << "trial " << trial;
    ASSERT_EQ(plan.Verdict(), "the routes are safe") << "trial " << trial;
    split += std::ranges::any_of(plan.live, [&](Stop node) { return plan.IsCutOff(node); });
  }
  EXPECT_GT(split, 20) << "too few meshes fell apart";
}

TEST(Routes, AreShortAndSpreadOnADie) {
  const std::vector dead(sim::kDieDeadNodes.begin(), sim::kDieDeadNodes.end());
  const Plan::Judgement intact = Plan(sim::kDieWidth, sim::kDieHeight).Judge();
  const Plan::Judgement damaged = Plan(sim::kDieWidth, sim::kDieHeight, dead).Judge();
  std::printf("Stretch %.4f. Routes on the busiest link: %u, against %u with none dead\n",
              damaged.stretch, damaged.busiest_link, intact.busiest_link);
  EXPECT_TRUE(damaged.safe);
  EXPECT_LT(damaged.stretch, 1.03);
  EXPECT_LT(damaged.busiest_link, 2 * intact.busiest_link);
}

TEST(Routes, CoverTheLargestMeshAndNoMore) {
  std::mt19937_64 random(Seed());
  EXPECT_EQ(Plan(32, 32, RandomNodes(32, 32, 60, random)).Verdict(), "the routes are safe");
  for (const d1_topology mesh : {d1_topology{0, 2, nullptr}, d1_topology{2, 33, nullptr}}) {
    EXPECT_EQ(d1_routes_plan(&mesh, nullptr, nullptr), D1_ROUTES_BAD_SIZE);
    EXPECT_EQ(d1_routes_check(&mesh, nullptr).fault, D1_ROUTES_BAD_SIZE);
  }
}

TEST(Routes, ReportWhatIsCutOff) {
  const auto cut_off = [](const std::vector<Stop>& dead) {
    const Plan plan(3, 3, dead);
    std::vector<Stop> stops;
    std::ranges::copy_if(plan.stops, std::back_inserter(stops),
                         [&](Stop stop) { return plan.IsCutOff(stop); });
    return stops;
  };
  using Stops = std::vector<Stop>;
  EXPECT_TRUE(cut_off({{1, 1}}).empty());
  EXPECT_TRUE(cut_off({{2, 1}, {1, 2}}) == (Stops{{2, 2}}));
  EXPECT_TRUE(cut_off({{0, 0}}) == (Stops{golden::kEdgeStop}));
  EXPECT_TRUE(cut_off({{0, 1}, {1, 0}}) == (Stops{{0, 0}, golden::kEdgeStop}));
  EXPECT_TRUE(cut_off({{1, 0}, {1, 1}, {1, 2}}) == (Stops{{2, 0}, {2, 1}, {2, 2}}));
}

TEST(RouteCheck, NamesTheFaultAndItsPlace) {
  const auto verdict = [](Stop router, Stop to, unsigned side) {
    Plan plan(3, 2, {{2, 1}});
    plan.Entry(router, to) = side;
    return plan.Verdict();
  };
  EXPECT_EQ(verdict({1, 0}, {0, 1}, 5),
            "router (1, 0) sends packets for (0, 1) to a side, which does not exist");
  EXPECT_EQ(verdict({0, 0}, {1, 0}, D1_SIDE_WEST),
            "router (0, 0) sends packets for (1, 0) west, out of the mesh");
  EXPECT_EQ(verdict({0, 1}, golden::kEdgeStop, D1_SIDE_WEST),
            "router (0, 1) sends packets for the edge west, out of the mesh");
  EXPECT_EQ(verdict({1, 1}, {2, 1}, D1_SIDE_EAST),
            "router (1, 1) sends packets for (2, 1) east, into a dead node");
  EXPECT_EQ(verdict({1, 0}, {2, 0}, D1_SIDE_WEST),
            "router (0, 0) sends packets for (2, 0) east, round a loop that leads back to it");
  EXPECT_EQ(verdict({0, 0}, golden::kEdgeStop, D1_SIDE_LOCAL),
            "router (0, 0) sends packets for the edge to its own node, although live links lead "
            "there");
}

TEST(RouteCheck, AgreesWithAnotherJudgeOnAlteredTables) {
  std::mt19937_64 random(Seed());
  std::map<d1_routes_fault, unsigned> seen;
  for (unsigned trial = 0; trial < 3000; ++trial) {
    Plan plan(4, 3, RandomNodes(4, 3, random() % 3, random));
    for (unsigned changes = 1 + random() % 2; changes > 0; --changes) {
      const Stop router = plan.live[random() % plan.live.size()];
      plan.Entry(router, plan.stops[random() % plan.stops.size()]) = random() % golden::kSides;
    }
    const d1_routes_fault fault = plan.Check().fault;
    ASSERT_EQ(fault == D1_ROUTES_OK, plan.Judge().safe) << trial << ": " << plan.Verdict();
    ++seen[fault];
  }
  for (const auto fault : {D1_ROUTES_OK, D1_ROUTES_LEAVES_MESH, D1_ROUTES_ENTERS_DEAD,
                           D1_ROUTES_LOOP, D1_ROUTES_UNDELIVERED, D1_ROUTES_DEADLOCK}) {
    EXPECT_GT(seen[fault], 5) << "fault " << fault;
  }
}

int MeshSeed() { return static_cast<int>(Seed() % 0x7fff'ffff) + 1; }

TEST(RouterMesh, DeadlocksUnderTablesThatTheCheckRefuses) {
  const auto drains = [](const Plan& plan) {
    sim::RouterMesh mesh(2, 2, {}, MeshSeed());
    mesh.WriteTables(plan.tables());
    for (unsigned packet = 0; packet < 40; ++packet) {
      const Stop from = plan.live[packet % 4], to = plan.live[3 - packet % 4];
      mesh.Send(from, to, golden::FlitClass::kRequest, 8);
    }
    return mesh.Drain();
  };
  Plan plan(2, 2);
  EXPECT_TRUE(drains(plan));
  RouteInARing(plan);
  EXPECT_THAT(plan.Verdict(), testing::HasSubstr("in a cycle of links that wait for each other"));
  EXPECT_FALSE(drains(plan));
}

TEST(RouterMesh, TakesACycleForEachRouterAndEachFurtherFlit) {
  sim::RouterMesh mesh(5, 3, {}, MeshSeed());
  unsigned flits = 0;
  for (const Stop from : mesh.stops()) {
    for (const Stop to : mesh.stops()) {
      flits = flits % 8 + 1;
      const std::uint64_t before = mesh.counts().latency;
      mesh.Send(from, to, golden::FlitClass::kResponse, flits);
      ASSERT_TRUE(mesh.Drain());
      const unsigned routers = 1 + std::abs(from.x - to.x) + std::abs(from.y - to.y);
      ASSERT_EQ(mesh.counts().latency - before, routers + flits - 1);
    }
  }
}

// The routers' checkers and the record of deliveries throw at the first flit that is wrong, and
// RunLoad if a packet never arrives.
TEST(RouterDie, DeliversEveryPacketOnceAndInOrderUpToSaturation) {
  sim::RouterMesh mesh(sim::kDieWidth, sim::kDieHeight, sim::kDieDeadNodes, MeshSeed());
  ASSERT_EQ(mesh.stops().size(), 354 + 1);
  std::mt19937_64 random(Seed());
  for (const auto pattern :
       {sim::Pattern::kUniform, sim::Pattern::kTranspose, sim::Pattern::kHotSpot}) {
    SCOPED_TRACE(static_cast<int>(pattern));
    const sim::LoadResult light = RunLoad(mesh, {pattern, 0.02, 100, 300}, random);
    EXPECT_NEAR(light.accepted, light.offered, 0.1 * light.offered);
    EXPECT_LT(light.latency, 25);
    const sim::LoadResult heavy = RunLoad(mesh, {pattern, 0.5, 200, 200}, random);
    EXPECT_LT(heavy.accepted, 0.5 * heavy.offered) << "the mesh was not saturated";
    EXPECT_GT(heavy.accepted, light.accepted);
  }
}

}  // namespace
}  // namespace d1::test
