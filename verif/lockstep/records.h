// One cycle of rtl/top/trace_pkg.sv's records, in plain C++. Keep one CycleRecords and refill it:
// fields that are not marked "every cycle" are read only while their record is valid.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "verif/golden/mesh/flit.h"

namespace d1::lockstep {

// Room for any configuration.
inline constexpr unsigned kMaxThreads = 8;
inline constexpr unsigned kMaxIssueWidth = 8;
inline constexpr unsigned kMaxLineBytes = 64;
inline constexpr unsigned kMaxVectorWrites = 3;

// The wide ports, numbered as in mem_pkg.
enum ReadPort : std::uint8_t { kReadLoad0, kReadLoad1, kReadFetch, kReadHost, kReadPorts };
enum WritePort : std::uint8_t { kWriteStore, kWriteHost, kWritePorts };

struct RetireRecord {
  unsigned thread = 0;
  std::uint64_t pc = 0;
  std::uint32_t instruction = 0;
  bool trap = false;
  bool writes = false;
  bool late = false;
  std::uint8_t rd = 0;
  std::uint64_t value = 0;
};

// Valid for each thread that has a RetireRecord in the cycle.
struct SystemRecord {
  std::uint64_t mstatus = 0;
  std::uint64_t mepc = 0;
  std::uint64_t mcause = 0;
  std::uint64_t mtval = 0;
  bool csr_written = false;
  std::uint64_t csr_value = 0;
  unsigned vl = 0;
  unsigned vstart = 0;
  std::uint64_t vtype = 1ULL << 63;
};

// Numbered as the performance events that count them.
enum class Activity : std::uint8_t {
  kStopped,
  kIssued,
  kAsleep,
  kFetch,
  kOperand,
  kSerial,
  kUnit,
  kBlocked,
};

// Every cycle.
struct ThreadRecord {
  Activity activity = Activity::kStopped;
  bool mispredict = false;
  bool icache_miss = false;
  std::uint32_t mip = 0;  // From system_record_t.
};

struct LateRecord {
  bool valid = false;
  unsigned thread = 0;
  std::uint8_t rd = 0;
  std::uint64_t value = 0;
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
};

struct ScalarRecord {
  bool valid = false;
  unsigned thread = 0;
  std::uint32_t offset = 0;
  bool reads = false;
  std::uint64_t read_word = 0;
  std::uint8_t write_mask = 0;
  std::uint64_t write_word = 0;
};

struct LineRecord {
  bool valid = false;
  std::uint32_t offset = 0;
  std::uint64_t mask = 0;  // The bytes written, or those of a vector read that it takes.
  std::array<std::uint8_t, kMaxLineBytes> data{};
  std::optional<unsigned> vector_tag = std::nullopt;  // If the access is the vector unit's.
};

struct DispatchRecord {
  bool valid = false;
  unsigned thread = 0;
  unsigned tag = 0;
  bool blocking = false;
};

struct VectorWriteRecord {
  bool valid = false;
  unsigned tag = 0;
  unsigned thread = 0;
  unsigned offset = 0;
  std::uint64_t mask = 0;
  std::array<std::uint8_t, kMaxLineBytes> data{};
};

struct FinishRecord {
  bool valid = false;
  unsigned tag = 0;
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
  bool saturated = false;
};

struct CompletionRecord {
  bool valid = false;
  std::uint8_t semaphore = 0;
  std::uint8_t cflags = 0;
};

// Whose the cycle's access through kReadHost or kWriteHost is.
enum class Owner : std::uint8_t { kHost, kTarget, kDma, kDmaList };

struct PostRecord {
  bool valid = false;
  std::uint8_t semaphore = 0;
  std::uint32_t amount = 0;
};

struct DmaRecord {
  bool valid = false;
  std::uint8_t semaphore = 0;
  std::uint8_t fault = 0;
};

// mesh_trace_t, and the node's ports to its router. The links' credits are set on every cycle.
struct MeshRecords {
  Owner read_owner = Owner::kHost;
  Owner write_owner = Owner::kHost;
  PostRecord post;
  DmaRecord completion;
  golden::Link from_node;
  golden::Link to_node;
  golden::Route route;  // Only the program's: not valid while the host drives route_i.
};

// `retired` and every `valid` are set on every cycle.
struct CycleRecords {
  unsigned retired = 0;
  std::array<RetireRecord, kMaxIssueWidth> retire{};  // The valid lanes, ascending, with no gaps.
  std::array<SystemRecord, kMaxThreads> system{};
  std::array<ThreadRecord, kMaxThreads> threads{};
  LateRecord late;
  ScalarRecord scalar;
  std::array<LineRecord, kReadPorts> reads{};
  std::array<LineRecord, kWritePorts> writes{};
  DispatchRecord dispatch;
  std::array<VectorWriteRecord, kMaxVectorWrites> vector_writes{};
  FinishRecord finish;
  CompletionRecord completion;
  MeshRecords mesh;
};

}  // namespace d1::lockstep
