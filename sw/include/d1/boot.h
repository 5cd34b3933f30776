// What the loader tells a program about the machine. It fills the symbol `d1_boot`, if the program
// has one, on every node before the start. All zeros is a chip with no dead node and no wire.
// Hosts include this file too.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define D1_MAX_MESH_SIDE 32
#define D1_BOOT_SETTINGS 8

typedef struct {
  uint32_t address;  // Of a register of the TTPoE endpoint, from 0.
  uint32_t value;
} d1_ttp_setting_t;

typedef struct {
  uint32_t dead[D1_MAX_MESH_SIDE];  // Bit x of word y.
  uint64_t seed;                    // Fresh on each run that has a live wire.
  uint32_t chip;                    // This chip's TTPoE node number, or 0.
  // What suits the wire, such as timers. d1_ttp_start writes them in order.
  uint32_t setting_count;
  d1_ttp_setting_t settings[D1_BOOT_SETTINGS];
} d1_boot_t;

extern d1_boot_t d1_boot;

#ifdef __cplusplus
}
#endif
