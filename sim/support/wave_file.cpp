#include "sim/support/wave_file.h"

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "sim/support/error.h"
#include "sim/support/files.h"

namespace d1::sim {

std::string PrepareWaveFile(const std::string& path) {
  CheckOutputPath(path);
  if (std::filesystem::is_other(path)) {
    throw BadInput(fmt::format("cannot write {}: waves need an ordinary file", path));
  }
  return LinkTarget(path);
}

// The file is a chain of blocks: a type byte, then a big-endian length that counts its own 8 bytes.
// A whole one has a header, the signals' sizes and their names, if nothing else.
void RequireWholeWaveFile(const std::string& path) {
  constexpr unsigned kFewestBlocks = 3;
  constexpr unsigned kLengthBytes = 8;
  std::error_code missing;
  std::uint64_t left = std::filesystem::file_size(path, missing);
  std::ifstream file(path, std::ios::binary);
  unsigned blocks = 0;
  while (left != 0 && file.ignore()) {
    std::uint64_t length = 0;
    for (unsigned byte = 0; byte < kLengthBytes; ++byte) length = length << 8 | file.get();
    if (!file || length < kLengthBytes || length >= left) break;
    file.seekg(static_cast<std::streamoff>(length - kLengthBytes), std::ios::cur);
    left -= 1 + length;
    ++blocks;
  }
  if (left != 0 || blocks < kFewestBlocks) {
    throw Error(ExitStatus::kWriteFailed, fmt::format("cannot write all of {}", path));
  }
}

}  // namespace d1::sim
