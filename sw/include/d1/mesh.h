// A node's place in the mesh, global addresses, and external memory. docs/parallel.md is the guide.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "d1/boot.h"
#include "d1/csr.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint8_t x, y;
} d1_place_t;

static inline d1_place_t d1_place(void) {
  const uint64_t fields = D1_CSR_READ(D1_CSR_MESHPLACE);
  const d1_place_t place = {(uint8_t)fields, (uint8_t)(fields >> 8)};
  return place;
}
static inline unsigned d1_mesh_width(void) { return (D1_CSR_READ(D1_CSR_MESHPLACE) >> 16) & 0xFF; }
static inline unsigned d1_mesh_height(void) { return (D1_CSR_READ(D1_CSR_MESHPLACE) >> 24) & 0xFF; }

// Ranks number this chip's live nodes from 0, along x and then along y. Rank 0 is (0, 0).
unsigned d1_node_count(void);
unsigned d1_node_rank(void);
d1_place_t d1_place_of_rank(unsigned rank);  // Ends the program if there is no such rank.
bool d1_node_is_live(d1_place_t place);

// A global address names a byte anywhere in the machine. Only DMA can follow one.
typedef uint64_t d1_global_t;

#define D1_DEVICES_BASE 0x10000000UL
#define D1_SEMAPHORES_BASE 0x81000000UL
#define D1_EXTERNAL_BASE 0x90000000UL
#define D1_NODES_BASE 0x8000000000UL
#define D1_NODE_BYTES 0x10000000UL

// A variable of this node or in external memory; and the reverse, for the fields of d1_gemm_t.
static inline d1_global_t d1_global(const volatile void* pointer) { return (uintptr_t)pointer; }
static inline void* d1_pointer(d1_global_t address) { return (void*)address; }

// A semaphore of this node, as a DMA signal names it.
static inline d1_global_t d1_semaphore_address(unsigned semaphore) {
  return D1_SEMAPHORES_BASE + 64UL * semaphore;
}

// What an address of this node's SRAM or semaphores is on another node. All nodes run one program,
// so a global variable has one address on all of them. Other addresses stay as they are.
static inline d1_global_t d1_on_node(d1_place_t place, d1_global_t address) {
  const uint64_t offset = address - D1_SRAM_BASE;
  if (offset >= D1_NODE_BYTES) return address;
  return D1_NODES_BASE + (D1_MESH_MAX_SIDE * place.y + place.x) * D1_NODE_BYTES + offset;
}
static inline d1_global_t d1_on_rank(unsigned rank, d1_global_t address) {
  return d1_on_node(d1_place_of_rank(rank), address);
}

// Likewise on another chip. An address of this node stands for the node in the same place there.
static inline d1_global_t d1_on_chip(uint32_t chip, d1_global_t address) {
  return ((uint64_t)chip << 40) | d1_on_node(d1_place(), address);
}

// These put a global variable in external memory, where all nodes share it. A load or store of it
// traps. D1_EXTERNAL takes no initialiser and no room in the ELF file, and starts as zeros.
// Do not make them const.
#define D1_EXTERNAL __attribute__((section(".bss.d1_external"), aligned(64)))
#define D1_EXTERNAL_DATA __attribute__((section(".d1_external"), aligned(64)))

static inline size_t d1_external_bytes(void) { return D1_CSR_READ(D1_CSR_EXTSIZE); }

// A block of the external memory beyond those variables, aligned to 64, or 0 if there is no room.
// Each node keeps its own books, so nodes that make the same calls share the same blocks.
d1_global_t d1_external_alloc(size_t bytes);
void d1_external_free(d1_global_t block);  // 0 is ignored.

#ifdef __cplusplus
}
#endif
