// This file is compiled as C for the chip, and as C++ for the host.
#include "../include/d1/routes.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  LINKS = 4,  // Out of a node. Link i is side i + 1.
  NOBODY = UINT16_MAX,
  PLANNING_ROUNDS = 3,
};

typedef struct {
  uint16_t neighbours[LINKS];  // Live ones, or NOBODY.
  uint16_t root;               // The first of the nodes that are joined to it, or NOBODY if dead.
  uint16_t level;              // Hops from the root.
  uint16_t in_order;           // Of all live nodes, by root and then level, the one with this rank.

  // Planning. All but `loads` concern the current destination.
  uint16_t hops;
  uint16_t sources;  // Whose packets pass here.
  bool descends;     // Its route only ever leads away from the root.
  uint32_t loads[LINKS];
  uint64_t cost;

  // Checking.
  uint16_t visitor;          // The last walk that came here.
  uint8_t waits_for[LINKS];  // For each link, a bit for each link that follows it in some route.
} node_t;

typedef struct {
  const d1_topology* mesh;
  unsigned edge;  // Which is also the number of nodes.
  unsigned live;
  node_t* nodes;
} graph_t;

static bool is_dead(const d1_topology* mesh, unsigned node) {
  return mesh->dead && mesh->dead[node];
}

static unsigned beside(const d1_topology* mesh, unsigned node, unsigned side) {
  const unsigned x = node % mesh->width, y = node / mesh->width;
  switch (side) {
    case D1_SIDE_NORTH:
      return y > 0 ? node - mesh->width : (unsigned)NOBODY;
    case D1_SIDE_EAST:
      return x + 1 < mesh->width ? node + 1 : (unsigned)NOBODY;
    case D1_SIDE_SOUTH:
      return y + 1 < mesh->height ? node + mesh->width : (unsigned)NOBODY;
    default:
      return x > 0 ? node - 1 : (unsigned)NOBODY;
  }
}

// The node from which a stop's packets leave the mesh, and the side by which they do.
static unsigned last_node(const graph_t* graph, unsigned stop) {
  return stop == graph->edge ? 0 : stop;
}

static uint8_t last_side(const graph_t* graph, unsigned stop) {
  return stop == graph->edge ? D1_SIDE_WEST : D1_SIDE_LOCAL;
}

// Searches breadth first, and appends what it finds to the order.
static void explore(graph_t* graph, unsigned root) {
  node_t* nodes = graph->nodes;
  unsigned rank = graph->live;
  nodes[root].root = root;
  nodes[graph->live++].in_order = root;
  for (; rank < graph->live; ++rank) {
    const node_t* node = &nodes[nodes[rank].in_order];
    for (unsigned link = 0; link < LINKS; ++link) {
      const unsigned next = node->neighbours[link];
      if (next == NOBODY || nodes[next].root != NOBODY) continue;
      nodes[next].root = root;
      nodes[next].level = node->level + 1;
      nodes[graph->live++].in_order = next;
    }
  }
}

// The caller frees `graph->nodes`.
static d1_routes_fault build_graph(const d1_topology* mesh, graph_t* graph) {
  graph->nodes = NULL;
  if (mesh->width - 1 >= D1_MESH_MAX_SIDE || mesh->height - 1 >= D1_MESH_MAX_SIDE) {
    return D1_ROUTES_BAD_SIZE;
  }
  graph->mesh = mesh;
  graph->edge = d1_routes_edge(mesh);
  graph->live = 0;
  graph->nodes = (node_t*)calloc(graph->edge, sizeof(node_t));
  if (!graph->nodes) return D1_ROUTES_NO_MEMORY;

  for (unsigned node = 0; node < graph->edge; ++node) {
    graph->nodes[node].root = NOBODY;
    for (unsigned link = 0; link < LINKS; ++link) {
      const unsigned next = beside(mesh, node, link + 1);
      graph->nodes[node].neighbours[link] =
          next == NOBODY || is_dead(mesh, next) ? (unsigned)NOBODY : next;
    }
  }
  for (unsigned node = 0; node < graph->edge; ++node) {
    if (!is_dead(mesh, node) && graph->nodes[node].root == NOBODY) explore(graph, node);
  }
  return D1_ROUTES_OK;
}

// Planning.

static uint8_t xy_side(const graph_t* graph, unsigned node, unsigned stop) {
  const unsigned width = graph->mesh->width, goal = last_node(graph, stop);
  if (goal % width != node % width)
    return goal % width > node % width ? D1_SIDE_EAST : D1_SIDE_WEST;
  if (goal != node) return goal > node ? D1_SIDE_SOUTH : D1_SIDE_NORTH;
  return last_side(graph, stop);
}

// Gives a node the best of its neighbours that have a route and are one level `step` away: the one
// with the fewest hops, and then with the least sum of squared loads.
static uint8_t choose_side(node_t* nodes, node_t* node, int step) {
  uint8_t side = D1_SIDE_LOCAL;
  for (unsigned link = 0; link < LINKS; ++link) {
    if (node->neighbours[link] == NOBODY) continue;
    const node_t* next = &nodes[node->neighbours[link]];
    if (next->level != node->level + step || next->hops == NOBODY) continue;
    const uint64_t cost = next->cost + (uint64_t)node->loads[link] * node->loads[link];
    if (next->hops + 1 < node->hops || (next->hops + 1 == node->hops && cost < node->cost)) {
      node->hops = next->hops + 1;
      node->cost = cost;
      side = link + 1;
    }
  }
  return side;
}

// Up*/down*: a route climbs towards the root and then descends, and never climbs again. A table
// cannot tell where a packet has been, so a node that can descend to the goal must; no way is
// shorter. Neighbours in a grid are always one level apart, so two sweeps settle every node.
static void route_to(const graph_t* graph, unsigned stop, uint8_t* tables) {
  node_t* nodes = graph->nodes;
  const unsigned goal = last_node(graph, stop);
  for (unsigned rank = graph->live; rank-- > 0;) {
    const unsigned index = nodes[rank].in_order;
    node_t* node = &nodes[index];
    node->hops = index == goal ? 0 : NOBODY;
    node->cost = 0;
    tables[d1_routes_entry(graph->mesh, index, stop)] =
        index == goal ? last_side(graph, stop) : choose_side(nodes, node, 1);
    node->descends = node->hops != NOBODY;
  }
  for (unsigned rank = 0; rank < graph->live; ++rank) {
    const unsigned index = nodes[rank].in_order;
    if (nodes[index].descends) continue;
    tables[d1_routes_entry(graph->mesh, index, stop)] = choose_side(nodes, &nodes[index], -1);
  }
}

// Adds one packet from every node to `stop` to the links' loads, or with a weight of -1 removes it.
// Packets first climb, and then descend.
static void load_links(const graph_t* graph, unsigned stop, const uint8_t* tables, int weight) {
  node_t* nodes = graph->nodes;
  for (unsigned node = 0; node < graph->edge; ++node) nodes[node].sources = 1;
  for (unsigned turn = 0; turn < 2 * graph->live; ++turn) {
    const bool climbs = turn < graph->live;
    const unsigned index = nodes[climbs ? graph->live - 1 - turn : turn - graph->live].in_order;
    const unsigned side = tables[d1_routes_entry(graph->mesh, index, stop)];
    if (side == D1_SIDE_LOCAL || index == last_node(graph, stop)) continue;
    node_t* node = &nodes[index];
    node_t* next = &nodes[node->neighbours[side - 1]];
    if (climbs != (next->level < node->level)) continue;
    node->loads[side - 1] += weight * node->sources;
    next->sources += node->sources;
  }
}

// Later rounds plan each destination again, now knowing the load of all the others.
static void route_around_dead(const graph_t* graph, uint8_t* tables) {
  for (size_t entry = 0; entry < d1_routes_bytes(graph->mesh); ++entry) {
    tables[entry] = D1_SIDE_LOCAL;
  }
  for (unsigned round = 0; round < PLANNING_ROUNDS; ++round) {
    for (unsigned stop = 0; stop <= graph->edge; ++stop) {
      load_links(graph, stop, tables, -1);
      route_to(graph, stop, tables);
      load_links(graph, stop, tables, 1);
    }
  }
}

static void find_cut_off(const graph_t* graph, bool* cut_off) {
  const node_t* nodes = graph->nodes;
  unsigned largest = NOBODY, most = 0, members = 0;
  for (unsigned rank = 0; rank < graph->live; ++rank) {
    const node_t* node = &nodes[nodes[rank].in_order];
    members = node->level == 0 ? 1 : members + 1;
    if (members <= most) continue;
    most = members;
    largest = node->root;
  }
  for (unsigned node = 0; node < graph->edge; ++node) {
    cut_off[node] = nodes[node].root != NOBODY && nodes[node].root != largest;
  }
  cut_off[graph->edge] = largest != 0;
}

d1_routes_fault d1_routes_plan(const d1_topology* mesh, uint8_t* tables, bool* cut_off) {
  graph_t graph;
  const d1_routes_fault fault = build_graph(mesh, &graph);
  if (fault != D1_ROUTES_OK) return fault;

  if (graph.live < graph.edge) {
    route_around_dead(&graph, tables);
  } else {
    for (unsigned node = 0; node < graph.edge; ++node) {
      for (unsigned stop = 0; stop <= graph.edge; ++stop) {
        tables[d1_routes_entry(mesh, node, stop)] = xy_side(&graph, node, stop);
      }
    }
  }
  if (cut_off) find_cut_off(&graph, cut_off);
  free(graph.nodes);
  return D1_ROUTES_OK;
}

// Checking.

static d1_routes_verdict verdict_of(d1_routes_fault fault, unsigned router, unsigned stop,
                                    unsigned side) {
  const d1_routes_verdict verdict = {fault, router, stop, side};
  return verdict;
}

static bool ends_route(const graph_t* graph, unsigned node, unsigned stop, unsigned side) {
  return side == D1_SIDE_LOCAL ||
         (node == last_node(graph, stop) && side == last_side(graph, stop));
}

static d1_routes_fault check_entry(const graph_t* graph, unsigned node, unsigned stop,
                                   unsigned side) {
  const unsigned goal = last_node(graph, stop);
  if (side > D1_SIDE_WEST) return D1_ROUTES_BAD_SIDE;
  if (node == goal && side == last_side(graph, stop)) return D1_ROUTES_OK;
  if (side == D1_SIDE_LOCAL) {
    return graph->nodes[node].root == graph->nodes[goal].root ? D1_ROUTES_UNDELIVERED
                                                              : D1_ROUTES_OK;
  }
  if (graph->nodes[node].neighbours[side - 1] != NOBODY) return D1_ROUTES_OK;
  return beside(graph->mesh, node, side) == NOBODY ? D1_ROUTES_LEAVES_MESH : D1_ROUTES_ENTERS_DEAD;
}

// Walks to `stop` from every node, as far as a node that an earlier walk has cleared, and notes
// which links follow each other. Packets for a dead stop count too: a program may send them.
static d1_routes_verdict check_routes_to(const graph_t* graph, unsigned stop,
                                         const uint8_t* tables) {
  node_t* nodes = graph->nodes;
  for (unsigned node = 0; node < graph->edge; ++node) nodes[node].visitor = NOBODY;

  for (unsigned source = 0; source < graph->edge; ++source) {
    if (is_dead(graph->mesh, source)) continue;
    uint8_t* came_by = NULL;
    for (unsigned node = source;;) {
      const unsigned side = tables[d1_routes_entry(graph->mesh, node, stop)];
      const d1_routes_fault fault =
          nodes[node].visitor == source ? D1_ROUTES_LOOP : check_entry(graph, node, stop, side);
      if (fault != D1_ROUTES_OK) return verdict_of(fault, node, stop, side);
      if (ends_route(graph, node, stop, side)) break;
      if (came_by) *came_by |= 1U << (side - 1);
      if (nodes[node].visitor != NOBODY) break;
      nodes[node].visitor = source;
      came_by = &nodes[node].waits_for[side - 1];
      node = nodes[node].neighbours[side - 1];
    }
  }
  return verdict_of(D1_ROUTES_OK, 0, 0, 0);
}

// Forgets each wait for a link that itself waits for none, until only those that lead to a cycle
// are left.
static void drop_harmless_waits(const graph_t* graph) {
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (unsigned link = 0; link < LINKS * graph->edge; ++link) {
      node_t* node = &graph->nodes[link / LINKS];
      uint8_t* waits = &node->waits_for[link % LINKS];
      if (*waits == 0) continue;
      const node_t* next = &graph->nodes[node->neighbours[link % LINKS]];
      for (unsigned onward = 0; onward < LINKS; ++onward) {
        if (!(*waits >> onward & 1) || next->waits_for[onward] != 0) continue;
        *waits &= ~(1U << onward);
        dropped = true;
      }
    }
  }
}

static d1_routes_verdict check_waits(const graph_t* graph, const uint8_t* tables) {
  const node_t* nodes = graph->nodes;
  const unsigned links = LINKS * graph->edge;
  drop_harmless_waits(graph);
  unsigned link = 0;
  while (link < links && nodes[link / LINKS].waits_for[link % LINKS] == 0) ++link;
  if (link == links) return verdict_of(D1_ROUTES_OK, 0, 0, 0);

  // A walk with as many steps as there are links ends inside a cycle.
  unsigned before = link;
  for (unsigned step = 0; step <= links; ++step) {
    const node_t* node = &nodes[link / LINKS];
    before = link;
    link = LINKS * node->neighbours[link % LINKS] + __builtin_ctz(node->waits_for[link % LINKS]);
  }
  unsigned stop = 0;
  while (tables[d1_routes_entry(graph->mesh, before / LINKS, stop)] != before % LINKS + 1 ||
         tables[d1_routes_entry(graph->mesh, link / LINKS, stop)] != link % LINKS + 1) {
    ++stop;
  }
  return verdict_of(D1_ROUTES_DEADLOCK, link / LINKS, stop, link % LINKS + 1);
}

d1_routes_verdict d1_routes_check(const d1_topology* mesh, const uint8_t* tables) {
  graph_t graph;
  d1_routes_verdict verdict = verdict_of(build_graph(mesh, &graph), 0, 0, 0);
  for (unsigned stop = 0; verdict.fault == D1_ROUTES_OK && stop <= graph.edge; ++stop) {
    verdict = check_routes_to(&graph, stop, tables);
  }
  if (verdict.fault == D1_ROUTES_OK) verdict = check_waits(&graph, tables);
  free(graph.nodes);
  return verdict;
}

const char* d1_routes_explain(const d1_topology* mesh, d1_routes_verdict verdict,
                              char text[D1_ROUTES_TEXT_BYTES]) {
  static const char* const sides[] = {"to its own node", "north", "east", "south", "west"};
  static const char* const reasons[] = {
      "the routes are safe",
      "a mesh must be 1 to 32 nodes wide and high",
      "there is no memory to work on the routes",
      ", which does not exist",
      ", out of the mesh",
      ", into a dead node",
      ", round a loop that leads back to it",
      ", although live links lead there",
      ", on a link in a cycle of links that wait for each other, which can deadlock",
  };
  if (verdict.fault < D1_ROUTES_BAD_SIDE) {
    snprintf(text, D1_ROUTES_TEXT_BYTES, "%s", reasons[verdict.fault]);
    return text;
  }

  const unsigned width = mesh->width;
  char stop[32] = "the edge";
  if (verdict.destination != d1_routes_edge(mesh)) {
    snprintf(stop, sizeof stop, "(%u, %u)", verdict.destination % width,
             verdict.destination / width);
  }
  snprintf(text, D1_ROUTES_TEXT_BYTES, "router (%u, %u) sends packets for %s %s%s",
           verdict.router % width, verdict.router / width, stop,
           verdict.side > D1_SIDE_WEST ? "to a side" : sides[verdict.side], reasons[verdict.fault]);
  return text;
}
