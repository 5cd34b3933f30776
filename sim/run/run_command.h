// `d1sim run`: a program on the node, with arrays loaded before it and dumped after it.
#pragma once

#include <string>
#include <vector>

namespace d1::sim {

// Returns the program's exit status, and throws an Error if it did not exit.
int RunCommand(const std::vector<std::string>& args);

}  // namespace d1::sim
