// Guards around Verilator's FST writer, which deletes whatever has its file's name, be that a link
// or a device, and reports no failure.
#pragma once

#include <string>

namespace d1::sim {

// The name to give the writer. Throws BadInput unless `path` leads to an ordinary file, old or new,
// that can be written.
std::string PrepareWaveFile(const std::string& path);

// Call it once the writer has closed. Throws an Error with status kWriteFailed if the file is cut.
void RequireWholeWaveFile(const std::string& path);

}  // namespace d1::sim
