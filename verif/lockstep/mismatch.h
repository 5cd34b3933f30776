// How a lockstep run stops.
#pragma once

#include <stdexcept>

namespace d1::lockstep {

// The RTL disagrees with the golden model, or the program has a race that leaves the right answer
// open. The message has the cycle, thread, PC, instruction, and the expected and actual value.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace d1::lockstep
