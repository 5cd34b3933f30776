// `d1sim matmul`: multiplies two .npy matrices on the chip.
#pragma once

#include <string>
#include <vector>

namespace d1::sim {

// `args` are the words after "matmul". Returns the exit status.
int MatmulCommand(const std::vector<std::string>& args);

}  // namespace d1::sim
