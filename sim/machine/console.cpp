#include "sim/machine/console.h"

#include <ostream>
#include <utility>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

constexpr std::size_t kLongestLine = 1 << 16;

}  // namespace

Console::Console(std::ostream* stream, std::optional<std::string> prefix)
    : stream_(stream), prefix_(std::move(prefix)) {}

void Console::Print(std::string_view text) {
  if (stream_ == nullptr) return;
  if (!prefix_) {
    *stream_ << text;
    if (text.ends_with('\n')) Flush();
    return;
  }
  for (const char character : text) {
    if (character == '\n' || line_.size() == kLongestLine) EndLine();
    if (character != '\n') line_ += character;
  }
}

void Console::Flush() {
  if (stream_ != nullptr && !stream_->flush()) {
    throw Error(ExitStatus::kWriteFailed, "cannot write the program's output");
  }
}

void Console::Close() {
  if (!line_.empty()) EndLine();
  Flush();
}

void Console::EndLine() {
  *stream_ << *prefix_ << std::exchange(line_, {}) << '\n';
  Flush();
}

}  // namespace d1::sim
