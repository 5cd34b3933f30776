// Barriers, broadcasts and reductions over nodes, on one chip or several. docs/parallel.md has the
// algorithm.
//
// One thread of each member makes the call, and all members make the same calls in the same order,
// with the same sizes. Arrays are in the caller's SRAM, at any address. Any size may be 0.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "d1/routes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct d1_group d1_group_t;

// This chip's live nodes, with the ranks of d1_node_rank.
const d1_group_t* d1_mesh_group(void);

// The live nodes of `count` chips, this one among them, ranked chip by chip in the list's order.
// All of those nodes call it, once. The chips run one ELF file, on meshes that may differ. It takes
// two of the endpoint's windows, and waits for each peer as d1_ttp_meet does. It gives NULL on this
// chip's nodes if a peer does not come in time, or the windows or the peer list are used up.
#define D1_MAX_CHIPS 256
const d1_group_t* d1_join_chips(const uint32_t* chips, unsigned count, uint64_t cycles);

unsigned d1_group_size(const d1_group_t* group);
unsigned d1_group_rank(const d1_group_t* group);

// Returns once all members have called. What a member had written by then is there for all to read.
void d1_group_barrier(const d1_group_t* group);

// Gives every member the `data` of the member of rank `root`.
void d1_broadcast(const d1_group_t* group, void* data, size_t bytes, unsigned root);

// Gives every member each member's `own`, in the order of their ranks. `own` may be its place in
// `all`, and must otherwise lie outside it.
void d1_all_gather(const d1_group_t* group, void* all, const void* own, size_t bytes);

// y[i] = a[i] op b[i], where y is a: d1_add, d1_mul, or your own.
typedef void (*d1_combine_t)(float* y, const float* a, const float* b, size_t n);

// Replaces each member's `data` by the combination of all. The order is by pairs of neighbours in
// rank, ((0 + 1) + (2 + 3)) + ((4 + 5) + 6), first within each chip and then in the same way over
// the chips. So the bits are the same on every member, and depend on neither timing nor `n`.
void d1_all_reduce(const d1_group_t* group, float* data, size_t n, d1_combine_t combine);

// This chip's mesh, for d1_routes_plan and d1_routes_check.
const d1_topology* d1_mesh_topology(void);

// All of this chip's nodes call this while nothing else uses the mesh, other chips included. Only
// rank 0's `tables` are read. All get d1_routes_check's verdict, and after a fault no router
// changes.
d1_routes_verdict d1_set_routes(const uint8_t* tables);

#ifdef __cplusplus
}
#endif
