// What tour.c leaves behind, for the program and for the test.
#pragma once

#include <stdint.h>

#define TOUR_NODES 4
#define TOUR_VALUES 37  // No multiple of a flit.
#define TOUR_STAGES 5

typedef struct {
  uint32_t cycles[TOUR_STAGES];  // From the start of `main` to the end of each stage.
  uint32_t probes[TOUR_NODES];   // Why a read from each place failed, or 0.
  float rows[TOUR_NODES][TOUR_VALUES];
} tour_log_t;
