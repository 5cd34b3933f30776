#include "sim/support/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

volatile std::sig_atomic_t requested = 0;
std::atomic<std::time_t> first_request = 0;

// `timeout` and terminals send a signal twice at once, which is no sign of impatience.
void Request(int signal) {
  const std::time_t now = std::time(nullptr);
  if (requested == 0) first_request = now;
  requested = 1;
  if (signal == SIGINT && now - first_request >= 2) {
    std::_Exit(static_cast<int>(ExitStatus::kInterrupted));
  }
}

}  // namespace

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Without SA_RESTART, so that a read or write that waits on a pipe gives up.
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action = {};
    action.sa_handler = Request;
    sigaction(signal, &action, nullptr);
  }
}

bool InterruptRequested() { return requested != 0; }

void ThrowIfInterrupted() {
  if (InterruptRequested()) throw Error(ExitStatus::kInterrupted, "interrupted");
}

}  // namespace d1::sim
