// Each node of a mesh sums its part of a table in external memory, and all of them get the total.
//
//   d1sim run all_reduce.elf --mesh 3x2 --dead 1,1
#include <d1.h>
#include <stdio.h>

enum { ROWS = 24, COLUMNS = 16 };

D1_EXTERNAL float table[ROWS][COLUMNS];

int main(void) {
  const d1_group_t* mesh = d1_mesh_group();
  const unsigned rank = d1_group_rank(mesh);
  const unsigned size = d1_group_size(mesh);
  static float row[COLUMNS], sums[COLUMNS];

  if (rank == 0) {
    for (unsigned i = 0; i < ROWS; ++i) {
      d1_fill(row, (float)i, COLUMNS);
      d1_copy(d1_global(table[i]), d1_global(row), sizeof row);
    }
  }
  d1_group_barrier(mesh);

  for (unsigned i = rank; i < ROWS; i += size) {
    d1_copy(d1_global(row), d1_global(table[i]), sizeof row);
    d1_add(sums, sums, row, COLUMNS);
  }
  d1_all_reduce(mesh, sums, COLUMNS, d1_add);
  if (rank == size - 1) printf("%u nodes: each column sums to %d\n", size, (int)sums[0]);
  return 0;
}
