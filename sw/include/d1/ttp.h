// The chip's TTPoE endpoint: windows through which other chips' DMA reaches this one, and plain
// streams. Any node may use it, but only one thread of the chip at a time may open and close
// windows, one send on a channel, and one receive. docs/parallel.md is the guide.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "d1/boot.h"
#include "d1/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

// This chip's TTPoE node number, the N of `d1sim run --node N`, or 0 if it has none.
static inline uint32_t d1_chip(void) { return d1_boot.chip; }

// Gives the endpoint its address and fresh IDs from d1_boot and enables it, unless the loader has,
// as d1sim does. Returns false if the chip has no number.
bool d1_ttp_start(void);

// The registers of docs/ttpoe.md and docs/remote-access.md.
uint32_t d1_ttp_read(uint32_t address);
void d1_ttp_write(uint32_t address, uint32_t value);

#define D1_TTP_READ 1U
#define D1_TTP_WRITE 2U

// Lets the `count` chips of `peers` read or write `bytes` bytes, at least 1, of this chip's SRAM,
// semaphores or external memory. Returns the window's number, or -1 and changes nothing if all
// windows are open or the peer list is full.
int d1_ttp_open_window(const uint32_t* peers, unsigned count, d1_global_t address, size_t bytes,
                       unsigned access);
void d1_ttp_close_window(int window);

// A time to wait, in cycles, that never ends.
#define D1_FOREVER UINT64_MAX

// Waits for a chip that may not have started: reads the byte at `address`, on that chip, until it
// is let in or `cycles` have passed. Returns the last read's reason, as d1_dma_try does. Name the
// window that the peer opens last.
unsigned d1_ttp_meet(d1_global_t address, uint64_t cycles);

// Plain streams use this channel, since the other two carry remote access.
#define D1_TTP_STREAM_CHANNEL 2

// Returns how many bytes the endpoint has taken, which is before they arrive. That is fewer than
// `bytes` if it had no room for `cycles` on end; d1_ttp_receive tells whether the link has failed.
size_t d1_ttp_send(uint32_t peer, unsigned channel, d1_global_t data, size_t bytes,
                   uint64_t cycles);

// Closes the link once all is acknowledged. D1_TTP_CLOSED then says that all arrived, unless an
// event that loses data came first. Returns false, having done nothing, if it found no room.
bool d1_ttp_close(uint32_t peer, unsigned channel, uint64_t cycles);

// The statuses of docs/ttpoe.md, and data.
typedef enum {
  D1_TTP_OPENED = 1,
  D1_TTP_CLOSED = 2,
  D1_TTP_PEER_CLOSED = 3,
  D1_TTP_EXPIRED = 4,
  D1_TTP_REFUSED = 5,
  D1_TTP_RESTARTED = 6,
  D1_TTP_TIMED_OUT = 7,
  D1_TTP_NO_LINK = 8,
  D1_TTP_DROPPED = 9,
  D1_TTP_OVERFLOW = 10,  // Events were lost.
  D1_TTP_DATA = 16,
  D1_TTP_NOTHING = 17  // The time is up.
} d1_ttp_kind_t;

typedef struct {
  d1_ttp_kind_t kind;
  uint32_t peer;
  unsigned channel;
  bool error;       // The link ended, or data was dropped, against the user's will.
  bool loses_data;  // Bytes that were sent may never arrive.
  bool first;       // This data is the first since the link opened or the peer restarted.
  size_t bytes;     // Of data.
} d1_ttp_event_t;

// Waits up to `cycles` for the next payload or event of any plain stream. A link's close comes
// after all its data. A payload of more than `capacity` bytes comes in parts, to the same node.
d1_ttp_event_t d1_ttp_receive(d1_global_t buffer, size_t capacity, uint64_t cycles);

#ifdef __cplusplus
}
#endif
