// The TTPoE endpoint, through the edge's devices. Its registers are the only record of which
// windows and peers are in use, so any node can change them.
#include "runtime/runtime.h"

enum {
  ENGINE_CONTROL = 0x000,
  ENGINE_NODE = 0x004,
  ENGINE_START_ID = 0x008,
  REMOTE_CONTROL = 0x1000,
  REMOTE_TAG = 0x1008,
  REMOTE_SIZES = 0x100C,
  REMOTE_PEERS = 0x1100,
  REMOTE_WINDOWS = 0x1200,
  MAILBOX = 0x10000,
  MAILBOX_PEER = 0x10004,
  EVENTS = 0x10008,
  EVENT = 0x1000C,
  ROOM = 0x10010,
  MAILBOX_DATA = 0x20000,
};

enum {
  CARRY = 1,
  SERVE = 2,
  PEER_BITS = 24,
  PEER_MASK = 0xFFFFFF,
  ACCESS_SHIFT = 30,
  MAX_PEERS = 64
};
enum { SEND_PORT = 0x20000000, CLOSE_PORT = 0x20004000, CHANNEL_BYTES = 4096 };
enum { LINE_BYTES = 64, PACKET_BYTES = 512 };
enum { POLL_CYCLES = 200 };

uint32_t d1_ttp_read(uint32_t address) {
  uint32_t value = 0;
  d1_copy(d1_global(&value), D1_DEVICES_BASE + address, sizeof value);
  return value;
}

void d1_ttp_write(uint32_t address, uint32_t value) {
  d1_copy(D1_DEVICES_BASE + address, d1_global(&value), sizeof value);
}

bool d1_ttp_start(void) {
  if (d1_chip() == 0) return false;
  if (d1_ttp_read(ENGINE_CONTROL) == 0) {
    d1_ttp_write(ENGINE_NODE, d1_chip());
    d1_ttp_write(ENGINE_START_ID, (uint32_t)d1_boot.seed);
    d1_ttp_write(REMOTE_TAG, (uint32_t)(d1_boot.seed >> 32));
    d1_ttp_write(ENGINE_CONTROL, 1);
  }
  return true;
}

static uint32_t window_word(unsigned window, unsigned word) {
  return REMOTE_WINDOWS + 16 * window + 4 * word;
}

static unsigned window_count(void) { return (d1_ttp_read(REMOTE_SIZES) >> 8) & 0xFF; }

// An entry is a peer below a mask of windows, and is free if that mask is 0.
struct peer_list {
  unsigned count;
  uint32_t entries[MAX_PEERS];
};

static void read_peers(struct peer_list* list) {
  list->count = d1_ttp_read(REMOTE_SIZES) & 0xFF;
  for (unsigned i = 0; i < list->count; ++i) list->entries[i] = d1_ttp_read(REMOTE_PEERS + 4 * i);
}

static void write_peers(const struct peer_list* list) {
  for (unsigned i = 0; i < list->count; ++i) d1_ttp_write(REMOTE_PEERS + 4 * i, list->entries[i]);
}

static bool admit(struct peer_list* list, uint32_t peer, unsigned window) {
  uint32_t* chosen = NULL;
  for (uint32_t* entry = list->entries; entry < list->entries + list->count; ++entry) {
    const bool in_use = *entry > PEER_MASK;
    if (in_use ? (*entry & PEER_MASK) == peer : chosen == NULL) chosen = entry;
  }
  if (chosen == NULL) return false;
  *chosen = (*chosen & ~PEER_MASK) | (1U << (PEER_BITS + window)) | peer;
  return true;
}

static void check_peer(uint32_t peer) {
  if (peer == 0 || peer > PEER_MASK) FAIL("a chip's number is 1 to 2^24 - 1");
}

int d1_ttp_open_window(const uint32_t* peers, unsigned count, d1_global_t address, size_t bytes,
                       unsigned access) {
  const d1_global_t first = d1_on_node(d1_place(), address);
  const d1_global_t last = first + bytes - 1;
  if (bytes == 0 || last < first || last >> 40 != 0) {
    FAIL("d1_ttp_open_window: the range is empty, or not on this chip");
  }
  if (access == 0 || access > (D1_TTP_READ | D1_TTP_WRITE)) {
    FAIL("d1_ttp_open_window: the access is D1_TTP_READ, D1_TTP_WRITE or both");
  }
  const unsigned windows = window_count();
  unsigned window = 0;
  while (window < windows && d1_ttp_read(window_word(window, 3)) >> ACCESS_SHIFT != 0) ++window;
  if (window == windows) return -1;

  struct peer_list list;
  read_peers(&list);
  for (unsigned i = 0; i < count; ++i) {
    check_peer(peers[i]);
    if (!admit(&list, peers[i], window)) return -1;
  }
  write_peers(&list);
  d1_ttp_write(REMOTE_CONTROL, d1_ttp_read(REMOTE_CONTROL) | SERVE);
  d1_ttp_write(window_word(window, 0), (uint32_t)first);
  d1_ttp_write(window_word(window, 1), (uint32_t)(first >> 32));
  d1_ttp_write(window_word(window, 2), (uint32_t)last);
  d1_ttp_write(window_word(window, 3), (uint32_t)(last >> 32) | (access << ACCESS_SHIFT));
  return (int)window;
}

void d1_ttp_close_window(int window) {
  if ((unsigned)window >= window_count()) FAIL("d1_ttp_close_window: there is no such window");
  d1_ttp_write(window_word((unsigned)window, 3), 0);
  struct peer_list list;
  read_peers(&list);
  for (unsigned i = 0; i < list.count; ++i) list.entries[i] &= ~(1U << (PEER_BITS + window));
  write_peers(&list);
}

static void require_wire(void) {
  if (d1_chip() == 0) FAIL("this chip has no TTPoE number: run it with --node and --wire");
}

// Sleeps before the next look, or returns false if the time is up.
static bool wait_on(uint64_t start, uint64_t cycles) {
  if (d1_time() - start >= cycles) return false;
  d1_sleep(POLL_CYCLES);
  return true;
}

// A read does no harm if it is carried out after it was given up for lost, as a write might.
unsigned d1_ttp_meet(d1_global_t address, uint64_t cycles) {
  require_wire();
  uint8_t byte = 0;
  const d1_dma_t read = {.source = address, .destination = d1_global(&byte), .bytes = 1, .rows = 1};
  const uint64_t start = d1_time();
  for (;;) {
    const unsigned reason = d1_dma_try(&read);
    const unsigned cause = d1_dma_cause(reason);
    if (cause != D1_DMA_REFUSED && cause != D1_DMA_UNREACHABLE) return reason;
    if (!wait_on(start, cycles)) return reason;
  }
}

static d1_global_t port(uint32_t ports, uint32_t peer, unsigned channel) {
  require_wire();
  check_peer(peer);
  if (channel > D1_TTP_STREAM_CHANNEL) FAIL("a TTPoE channel is 0, 1 or 2");
  if (channel != D1_TTP_STREAM_CHANNEL && (d1_ttp_read(REMOTE_CONTROL) & CARRY) != 0) {
    FAIL("TTPoE channels 0 and 1 carry remote access, and take no plain stream");
  }
  return d1_on_chip(peer, ports + CHANNEL_BYTES * channel);
}

// A packet that found no room would hold this node's DMA, which a receiving thread needs too.
static bool await_room(unsigned channel, uint64_t cycles) {
  const uint64_t start = d1_time();
  while ((d1_ttp_read(ROOM) >> channel & 1) == 0) {
    if (!wait_on(start, cycles)) return false;
  }
  return true;
}

size_t d1_ttp_send(uint32_t peer, unsigned channel, d1_global_t data, size_t bytes,
                   uint64_t cycles) {
  d1_dma_t packet = {
      .destination = port(SEND_PORT, peer, channel), .rows = 1, .mode = D1_DMA_STREAM};
  size_t sent = 0;
  for (; sent < bytes && await_room(channel, cycles); sent += packet.bytes) {
    packet.source = data + sent;
    // DMA would cut a packet of the full size that starts within a line.
    const size_t span = packet.source % LINE_BYTES == 0 ? PACKET_BYTES : PACKET_BYTES / 2;
    packet.bytes = smaller(bytes - sent, span - packet.source % span);
    d1_dma(&packet);
  }
  return sent;
}

bool d1_ttp_close(uint32_t peer, unsigned channel, uint64_t cycles) {
  const d1_global_t destination = port(CLOSE_PORT, peer, channel);
  const uint8_t dropped = 0;
  if (!await_room(channel, cycles)) return false;
  d1_copy(destination, d1_global(&dropped), 1);
  return true;
}

static d1_ttp_event_t take_data(uint32_t mailbox, d1_global_t buffer, size_t capacity) {
  static size_t taken;  // Of the payload in the mailbox.
  const size_t length = mailbox & 0x1FFF;
  const d1_ttp_event_t event = {.kind = D1_TTP_DATA,
                                .peer = d1_ttp_read(MAILBOX_PEER),
                                .channel = (mailbox >> 16) & 3,
                                .first = taken == 0 && ((mailbox >> 30) & 1) != 0,
                                .bytes = smaller(length - taken, capacity)};
  d1_copy(buffer, D1_DEVICES_BASE + MAILBOX_DATA + taken, event.bytes);
  taken += event.bytes;
  if (taken == length) {
    taken = 0;
    d1_ttp_write(MAILBOX, 0);
  }
  return event;
}

static d1_ttp_event_t take_event(uint32_t events) {
  if (events >> 31 != 0) {
    d1_ttp_write(EVENTS, 0);
    return (d1_ttp_event_t){.kind = D1_TTP_OVERFLOW, .error = true, .loses_data = true};
  }
  const uint32_t status = d1_ttp_read(EVENT);
  d1_ttp_write(EVENT, 0);
  return (d1_ttp_event_t){.kind = (d1_ttp_kind_t)(status >> 28),
                          .peer = status & PEER_MASK,
                          .channel = (status >> PEER_BITS) & 3,
                          .error = ((status >> 27) & 1) != 0,
                          .loses_data = ((status >> 26) & 1) != 0};
}

static bool is_close(uint32_t status) {
  return status >> 28 >= D1_TTP_CLOSED && status >> 28 <= D1_TTP_EXPIRED;
}

// Events go first, as only eight can wait. But a link's last payload may still be in the mailbox
// when its close is reported, so the mailbox is read after the event, and may go before it.
d1_ttp_event_t d1_ttp_receive(d1_global_t buffer, size_t capacity, uint64_t cycles) {
  require_wire();
  const uint64_t start = d1_time();
  do {
    const uint32_t events = d1_ttp_read(EVENTS);
    const uint32_t status = events != 0 ? d1_ttp_read(EVENT) : 0;
    if (events != 0 && !is_close(status)) return take_event(events);
    const uint32_t mailbox = d1_ttp_read(MAILBOX);
    if (mailbox != 0) {
      const bool closed_link = d1_ttp_read(MAILBOX_PEER) == (status & PEER_MASK) &&
                               ((mailbox >> 16) & 3) == ((status >> PEER_BITS) & 3);
      if (events == 0 || closed_link) return take_data(mailbox, buffer, capacity);
    }
    if (events != 0) return take_event(events);
  } while (wait_on(start, cycles));
  return (d1_ttp_event_t){.kind = D1_TTP_NOTHING};
}
