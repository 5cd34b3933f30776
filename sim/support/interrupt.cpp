#include "sim/support/interrupt.h"

#include <csignal>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

volatile std::sig_atomic_t requested = 0;

void Request(int /*signal*/) { requested = 1; }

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
