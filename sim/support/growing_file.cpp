#include "sim/support/growing_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "sim/support/error.h"

namespace d1::sim {

GrowingFile::GrowingFile(std::string path) : path_(std::move(path)), stream_(OpenStream(path_)) {}

void GrowingFile::Append(std::string_view bytes) {
  Require(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
}

void GrowingFile::Flush() { Require(std::fflush(stream_.get()) == 0); }

void GrowingFile::Require(bool succeeded) const {
  if (succeeded) return;
  throw Error(ExitStatus::kWriteFailed,
              fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
}

}  // namespace d1::sim
