// Ctrl-C, turned into a request that long loops poll, so that they can close their files.
#pragma once

namespace d1::sim {

// From now on SIGINT, SIGTERM and SIGHUP only set the request. Another Ctrl-C, two seconds or more
// later, ends the process at once.
void CatchInterrupts();

bool InterruptRequested();

// Throws an Error with status kInterrupted if the request is set.
void ThrowIfInterrupted();

}  // namespace d1::sim
