// d1_mesh at 2 × 2, through its pins alone, against d1sim's chip of separately stepped tiles.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <span>
#include <vector>

#include "Vmesh_top.h"
#include "programs/mesh_tour.h"
#include "sim/edge/axi_memory.h"
#include "sim/edge/axi_pins.h"
#include "sim/machine/link_pins.h"
#include "sim/machine/machine.h"
#include "sim/machine/mesh_layout.h"
#include "sw/include/d1/boot.h"
#include "verif/golden/mesh/address.h"
#include "verif/tests/mesh/tour.h"
#include "verif/tests/support/bench.h"

namespace d1::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Rows = std::array<std::array<float, TOUR_VALUES>, TOUR_NODES>;
using testing::ElementsAreArray;

constexpr std::uint64_t kPatienceCycles = 50'000;
constexpr unsigned kUnreachableSource = 0x1C;

template <typename Value>
Bytes BytesOf(const Value& value) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

template <typename Value>
Value ValueOf(const Bytes& bytes) {
  Value value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

// The top with external memory on its AXI pins, and a host on its host port.
class Board {
 public:
  Board(const sim::NodeConfig& config, const sim::ExternalMemoryOptions& memory)
      : line_bytes_(config.line_bytes), axi_(memory, config.flit_bytes, &external_) {
    Vmesh_top& pins = bench_.dut();
    pins.external_bytes_i = memory.bytes;
    pins.tick_i = pins.boot_valid_i = pins.host_read_valid_i = pins.host_write_valid_i = 0;
    pins.mac_rx_tvalid_i = pins.other_tx_tvalid_i = 0;
    pins.mac_tx_tready_i = pins.other_rx_tready_i = 1;
    pins.route_i = 0;
    sim::DriveAxi(axi_.signals(), pins);
    bench_.Reset(4);
    Await([&] { return pins.ready_o != 0; });
  }

  golden::ExternalMemory& external() { return external_; }

  void SetRoute(golden::Stop tile, const golden::Route& route) {
    bench_->host_stop_i = sim::PackStop(tile);
    bench_->route_i = sim::PackRoute(route);
    Tick();
    bench_->route_i = 0;
  }

  // A line_write_t is the data, above that the mask, and then the offset.
  void Write(golden::Stop tile, std::uint64_t address, const Bytes& bytes) {
    bench_->host_stop_i = sim::PackStop(tile);
    for (std::size_t done = 0; done < bytes.size();) {
      const unsigned offset = address + done - sim::kSramBase;
      const unsigned first = offset % line_bytes_;
      const unsigned count = std::min<std::size_t>(line_bytes_ - first, bytes.size() - done);
      const std::uint64_t mask = golden::LowMask(count) << first;
      const std::uint32_t line = offset - first;
      Bytes request(sizeof bench_->host_write_i + sizeof line);
      std::memcpy(&request[first], &bytes[done], count);
      std::memcpy(&request[line_bytes_], &mask, line_bytes_ / 8);
      std::memcpy(&request[line_bytes_ + (line_bytes_ / 8)], &line, sizeof line);
      std::memcpy(bench_->host_write_i.data(), request.data(), sizeof bench_->host_write_i);
      Handshake(bench_->host_write_valid_i, bench_->host_write_ready_o);
      done += count;
    }
  }

  Bytes Read(golden::Stop tile, std::uint64_t address, std::size_t size) {
    bench_->host_stop_i = sim::PackStop(tile);
    const unsigned skipped = address % line_bytes_;
    Bytes bytes;
    while (bytes.size() < skipped + size) {
      bench_->host_read_offset_i = address - skipped + bytes.size() - sim::kSramBase;
      Handshake(bench_->host_read_valid_i, bench_->host_read_ready_o);
      Await([&] { return bench_->host_read_data_valid_o != 0; });
      bytes.resize(bytes.size() + line_bytes_);
      std::memcpy(&bytes[bytes.size() - line_bytes_], &bench_->host_read_data_o, line_bytes_);
    }
    return {bytes.begin() + skipped, bytes.begin() + skipped + size};
  }

  void Boot(unsigned tiles, std::uint64_t pc) {
    bench_->boot_tiles_i = tiles;
    bench_->boot_threads_i = 1;
    bench_->boot_pc_i = pc;
    bench_->boot_valid_i = 1;
    Tick();
    bench_->boot_valid_i = 0;
  }

  template <typename Condition>
  void Await(Condition holds) {
    bench_.Settle();
    for (std::uint64_t waited = 0; !holds(); ++waited) {
      if (waited == kPatienceCycles) throw std::runtime_error("the top is stuck");
      Tick();
    }
  }

 private:
  void Handshake(std::uint8_t& valid, const std::uint8_t& ready) {
    valid = 1;
    Await([&] { return ready != 0; });
    Tick();
    valid = 0;
  }

  void Tick() {
    sim::DriveAxi(axi_.signals(), bench_.dut());
    bench_.Settle();
    sim::SampleAxi(bench_.dut(), &master_);
    axi_.Clock(master_);
    bench_.Tick();
  }

  unsigned line_bytes_;
  Bench<Vmesh_top> bench_;
  golden::ExternalMemory external_;
  sim::AxiMemory axi_;
  lockstep::edge::AxiMasterSignals master_;
};

// Does for the top what d1sim does for its own chip.
void RunOnBoard(Board& board, const sim::Program& program, const sim::MachineOptions& options,
                const sim::MeshLayout& layout) {
  d1_boot_t boot{};
  for (const sim::Position dead : options.dead) boot.dead[dead.y] |= 1U << dead.x;
  unsigned tiles = 0;
  for (std::size_t node = 0; node < layout.nodes().size(); ++node) {
    const golden::Stop tile = sim::StopAt(layout.nodes()[node]);
    for (const sim::Segment& segment : program.segments) {
      board.Write(tile, segment.address, segment.bytes);
    }
    board.Write(tile, program.RequireSymbol("d1_boot").address, BytesOf(boot));
    for (const golden::Route& route : layout.RouteChanges(node)) board.SetRoute(tile, route);
    tiles |= 1U << (2 * tile.y + tile.x);
  }
  board.Boot(tiles, program.entry);
  const std::uint64_t flags = program.RequireSymbol("tour_done").address - golden::kExternalBase;
  Bytes done(layout.nodes().size());
  board.Await([&] {
    board.external().Read(flags, done);
    return std::ranges::count(done, 0) == 0;
  });
}

void CheckTour(const std::vector<sim::Position>& dead) {
  const sim::Program program = sim::Program::FromElf(programs::MeshTourElf(), "tour");
  const auto address = [&](const char* symbol) { return program.RequireSymbol(symbol).address; };
  sim::MachineOptions options;
  options.config = "fpga";
  options.mesh = {.width = 2, .height = 2};
  options.dead = dead;
  options.max_cycles = kPatienceCycles;
  sim::Machine machine(options);
  const std::vector<sim::Position>& nodes = machine.layout().nodes();

  // Whole numbers, so that their sums are exact. Rows past the last rank stay zero.
  std::mt19937_64 random(Seed());
  Rows input{};
  Rows sums{};
  for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
    for (std::size_t i = 0; i < TOUR_VALUES; ++i) {
      input[rank][i] = random() % 100'000;
      for (std::size_t each = 0; each < nodes.size(); ++each) sums[each][i] += input[rank][i];
    }
  }

  machine.Load(program);
  machine.Write(address("tour_input"), BytesOf(input));
  const sim::Outcome outcome = machine.Run();
  ASSERT_TRUE(outcome.Succeeded()) << outcome.message;
  EXPECT_EQ(ValueOf<Rows>(machine.Read(address("tour_sums"), sizeof sums)), sums);

  Board board(machine.config(), options.edge.memory);
  board.external().Write(address("tour_input") - golden::kExternalBase, BytesOf(input));
  RunOnBoard(board, program, options, machine.layout());
  Bytes stored(sizeof sums);
  board.external().Read(address("tour_sums") - golden::kExternalBase, stored);
  EXPECT_EQ(ValueOf<Rows>(stored), sums);

  std::array<std::uint32_t, TOUR_NODES> probes{};
  for (const sim::Position node : dead) probes[(2 * node.y) + node.x] = kUnreachableSource;
  for (const sim::Position node : nodes) {
    SCOPED_TRACE(sim::NodeName(node));
    const golden::Stop tile = sim::StopAt(node);
    const auto log = ValueOf<tour_log_t>(board.Read(tile, address("tour_log"), sizeof(tour_log_t)));
    const auto simulated = ValueOf<tour_log_t>(machine.Read(
        golden::NodeAddress(tile) + address("tour_log") - sim::kSramBase, sizeof(tour_log_t)));
    EXPECT_EQ(std::bit_cast<Rows>(log.rows), input);
    EXPECT_THAT(log.probes, ElementsAreArray(probes));
    EXPECT_GT(log.cycles[TOUR_STAGES - 1], 2 * options.edge.memory.latency);
    EXPECT_THAT(log.cycles, ElementsAreArray(simulated.cycles));
  }
  for (const sim::Position node : dead) {
    EXPECT_EQ(board.Read(sim::StopAt(node), program.entry, 4), Bytes(4)) << "it was never loaded";
  }
}

TEST(MeshTop, RunsAProgramAsD1simDoesToTheCycle) { CheckTour({}); }

TEST(MeshTop, TakesTablesThatLeadRoundADeadTile) { CheckTour({{.x = 1, .y = 0}}); }

}  // namespace
}  // namespace d1::test
