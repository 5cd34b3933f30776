// What the loader tells a program about the machine. It fills the symbol `d1_boot`, if the program
// has one, on every node before the start. All zeros is a chip with no dead node and no wire.
// Hosts include this file too.
#pragma once

#include <stdint.h>

#include "routes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint32_t dead[D1_MESH_MAX_SIDE];  // Bit x of word y.
  uint64_t seed;                    // Fresh on each run that has a live wire.
  uint32_t chip;                    // This chip's TTPoE node number, or 0.
} d1_boot_t;

extern d1_boot_t d1_boot;

#ifdef __cplusplus
}
#endif
