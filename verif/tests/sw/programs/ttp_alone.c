// A chip whose loader has left the endpoint alone, and whose peer never comes.
#include <assert.h>
#include <d1.h>

enum { CONTROL = 0x000, NODE = 0x004, START_ID = 0x008, TAG = 0x1008 };

int main(void) {
  assert(!d1_ttp_start());
  d1_ttp_write(CONTROL, 0);
  d1_boot.chip = 7;
  d1_boot.seed = 0x1234560089ABCDEF;
  assert(d1_ttp_start());
  assert(d1_ttp_read(CONTROL) == 1 && d1_ttp_read(NODE) == 7);
  assert(d1_ttp_read(START_ID) == 0x89ABCDEF && d1_ttp_read(TAG) == 0x12345600);

  const uint32_t chips[] = {8, 7};
  assert(d1_join_chips(chips, 2, 0) == NULL);
  assert(d1_ttp_open_window(chips, 1, D1_SRAM_BASE, 1, D1_TTP_READ) == 0);  // None was left open.
  assert(d1_group_size(d1_join_chips(chips + 1, 1, 0)) == 1);
  return 0;
}
