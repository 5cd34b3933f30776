// `d1sim ttp send` and `d1sim ttp recv`: a file through the TTPoE engine, over a live wire.
#pragma once

#include <string>
#include <vector>

namespace d1::sim {

// `args` follow the command's name. Returns the exit status, or throws an Error.
int TtpCommand(const std::vector<std::string>& args);

}  // namespace d1::sim
