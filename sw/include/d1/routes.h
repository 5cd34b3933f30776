// Plans and checks the routing tables of a mesh, as docs/routing.md describes. It is plain C, for
// the chip and for the host alike.
//
// Stops are numbered row by row: node (x, y) is y * width + x, and the edge is width * height.
// `tables` has a row for each node's router, with a d1_side for each stop.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define D1_MESH_MAX_SIDE 32

// As the routers number them. Local, for another stop, means that there is no route.
typedef enum { D1_SIDE_LOCAL, D1_SIDE_NORTH, D1_SIDE_EAST, D1_SIDE_SOUTH, D1_SIDE_WEST } d1_side;

typedef struct {
  unsigned width, height;  // 1 to D1_MESH_MAX_SIDE.
  const bool* dead;        // One for each node, whose router is dead with it; or NULL.
} d1_topology;

typedef enum {
  D1_ROUTES_OK,
  D1_ROUTES_BAD_SIZE,
  D1_ROUTES_NO_MEMORY,    // The heap lacks the 64 bytes for each node that the work needs.
  D1_ROUTES_BAD_SIDE,     // The entry is no d1_side.
  D1_ROUTES_LEAVES_MESH,  // Only the edge's own packets may leave, west from (0, 0).
  D1_ROUTES_ENTERS_DEAD,
  D1_ROUTES_LOOP,
  D1_ROUTES_UNDELIVERED,  // The route ends early, although live links lead to its destination.
  D1_ROUTES_DEADLOCK,     // The link is in a cycle of links that wait for each other.
} d1_routes_fault;

// From D1_ROUTES_BAD_SIDE on, the other fields name an entry that has part in the fault.
typedef struct {
  d1_routes_fault fault;
  unsigned router, destination, side;
} d1_routes_verdict;

static inline unsigned d1_routes_edge(const d1_topology* mesh) {
  return mesh->width * mesh->height;
}

// Where a router's entry for a stop lies in `tables`.
static inline size_t d1_routes_entry(const d1_topology* mesh, unsigned router, unsigned stop) {
  return (size_t)router * (d1_routes_edge(mesh) + 1) + stop;
}

static inline size_t d1_routes_bytes(const d1_topology* mesh) {
  return d1_routes_entry(mesh, d1_routes_edge(mesh), 0);
}

// Fills `tables`: with the routers' own XY routes if no node is dead, and otherwise with routes
// between all the stops that live links join. The same mesh always gives the same tables.
//
// `cut_off` is NULL, or has a flag for each stop, the edge too. It is set for those that are alive
// but apart from the largest group of joined nodes; among equals, that is the one that comes first.
d1_routes_fault d1_routes_plan(const d1_topology* mesh, uint8_t* tables, bool* cut_off);

// Finds the first fault of any set of tables. It does not read the rows of dead nodes.
d1_routes_verdict d1_routes_check(const d1_topology* mesh, const uint8_t* tables);

// Puts the verdict into words, with no full stop, and returns `text`.
#define D1_ROUTES_TEXT_BYTES 160
const char* d1_routes_explain(const d1_topology* mesh, d1_routes_verdict verdict,
                              char text[D1_ROUTES_TEXT_BYTES]);

#ifdef __cplusplus
}
#endif
