// Windows and plain streams between chips 1 and 2. Chip 1 is the client.
#include <assert.h>
#include <d1.h>

enum { BYTES = 700, CLIENT = 1, SERVER = 2, CHANNEL = D1_TTP_STREAM_CHANNEL };

D1_EXTERNAL uint8_t shared[BYTES + 1];
static uint8_t message[BYTES], received[BYTES];
static uint8_t closing_window;

static bool arrived_whole(void) {
  uint8_t differences = 0;
  for (size_t i = 0; i < BYTES; ++i) differences |= received[i] ^ message[i];
  return differences == 0;
}

static unsigned try_copy(d1_global_t destination, d1_global_t source, uint32_t bytes) {
  return d1_dma_try(
      &(d1_dma_t){.source = source, .destination = destination, .bytes = bytes, .rows = 1});
}

static d1_ttp_event_t next_event(uint8_t* buffer, size_t capacity) {
  for (;;) {
    const d1_ttp_event_t event = d1_ttp_receive(d1_global(buffer), capacity, D1_FOREVER);
    assert(!event.error && event.peer == 3 - d1_chip() && event.channel == CHANNEL);
    if (event.kind != D1_TTP_OPENED) return event;
  }
}

static void client(void) {
  const d1_global_t own = d1_global(received);
  const d1_global_t far = d1_on_chip(SERVER, d1_global(shared));
  const d1_global_t closing = d1_on_chip(SERVER, d1_global(&closing_window));
  assert(d1_ttp_receive(own, 1, 0).kind == D1_TTP_NOTHING);
  assert(d1_ttp_meet(far, 0) == (D1_DMA_SOURCE | D1_DMA_REFUSED));

  assert(d1_ttp_send(SERVER, CHANNEL, d1_global(message), BYTES, D1_FOREVER) == BYTES);
  assert(d1_ttp_close(SERVER, CHANNEL, D1_FOREVER));
  assert(next_event(NULL, 0).kind == D1_TTP_CLOSED);

  assert(d1_ttp_meet(far, D1_FOREVER) == 0);
  d1_copy(own, far, BYTES);
  assert(arrived_whole());
  assert(try_copy(own, far + BYTES, 1) == (D1_DMA_SOURCE | D1_DMA_REFUSED));
  assert(try_copy(far, own, 1) == (D1_DMA_DESTINATION | D1_DMA_REFUSED));
  assert(try_copy(own, closing, 1) == (D1_DMA_SOURCE | D1_DMA_REFUSED));
  d1_signal(d1_on_chip(SERVER, d1_semaphore_address(0)), 1);
}

// It opens nothing until the stream has ended.
static void server(void) {
  size_t total = 0;
  d1_ttp_event_t event;
  while ((event = next_event(received + total, 300)).kind == D1_TTP_DATA) {
    assert(event.first == (total == 0) && event.bytes <= 300);
    total += event.bytes;
  }
  assert(event.kind == D1_TTP_PEER_CLOSED && total == BYTES && arrived_whole());

  uint32_t peers[17];
  for (uint32_t i = 0; i < 17; ++i) peers[i] = CLIENT + 2 * i;
  assert(d1_ttp_open_window(peers, 17, d1_global(shared), BYTES, D1_TTP_READ) == -1);
  assert(d1_ttp_open_window(peers, 2, d1_semaphore_address(0), 4, D1_TTP_WRITE) == 0);
  assert(d1_ttp_open_window(peers, 1, d1_global(&closing_window), 1, D1_TTP_READ) == 1);
  d1_ttp_close_window(1);
  d1_copy(d1_global(shared), d1_global(received), BYTES);
  assert(d1_ttp_open_window(peers, 1, d1_global(shared), BYTES, D1_TTP_READ) == 1);
  d1_sem_wait(0, 1);
}

int main(void) {
  assert(d1_ttp_start());
  for (size_t i = 0; i < BYTES; ++i) message[i] = (uint8_t)(i * 7 + i / 256);
  if (d1_chip() == CLIENT) {
    client();
  } else {
    server();
  }
  return 0;
}
