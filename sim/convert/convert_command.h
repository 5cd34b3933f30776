// `d1sim convert`: an array to or from a narrow format, through the RTL converter.
#pragma once

#include <string>
#include <vector>

namespace d1::sim {

// `args` are the words after "convert". Returns the exit status, or throws an Error.
int ConvertCommand(const std::vector<std::string>& args);

}  // namespace d1::sim
