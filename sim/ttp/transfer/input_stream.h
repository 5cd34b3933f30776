// A file, a pipe or standard input, read a block at a time without waiting.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sim/ttp/live/descriptor.h"
#include "verif/golden/ttp/frame.h"

namespace d1::sim {

// Failures are BadInput.
class InputStream {
 public:
  // "-" is standard input. A named pipe is opened once it has a writer.
  explicit InputStream(const std::string& path);

  // Up to `limit` bytes, none at the end of the input, or nothing if more has yet to come.
  std::optional<golden::ttp::Bytes> Read(std::size_t limit);

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

 private:
  [[noreturn]] void Fail(int error) const;

  std::string name_;
  Descriptor descriptor_;
};

}  // namespace d1::sim
