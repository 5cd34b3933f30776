// Each of two fpga chips sends the other more than the queues between them hold, before it
// receives.
#include <assert.h>
#include <d1.h>

enum { BYTES = 14000, CHANNEL = D1_TTP_STREAM_CHANNEL };

static uint64_t received[BYTES / 8];

static void* receive(void* unused) {
  for (size_t total = 0; total < BYTES;) {
    const d1_ttp_event_t event =
        d1_ttp_receive(d1_global(received) + total, BYTES - total, D1_FOREVER);
    assert(!event.error);
    total += event.bytes;
  }
  return unused;
}

int main(void) {
  const uint32_t peer = 3 - d1_chip();
  const uint64_t* const code = d1_pointer(D1_SRAM_BASE + 8);  // The same on both.
  const size_t taken = d1_ttp_send(peer, CHANNEL, d1_global(code), BYTES, 3000);
  assert(taken < BYTES);

  const int receiver = d1_thread_spawn(receive, NULL);
  const size_t rest = BYTES - taken;
  assert(d1_ttp_send(peer, CHANNEL, d1_global(code) + taken, rest, D1_FOREVER) == rest);
  d1_thread_join(receiver);
  for (size_t i = 0; i < BYTES / 8; ++i) assert(received[i] == code[i]);
  return 0;
}
