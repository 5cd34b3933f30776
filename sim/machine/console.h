// What one node prints.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace d1::sim {

// Each method throws an Error with status kWriteFailed if the stream does not take the text.
class Console {
 public:
  // With a `prefix`, even an empty one, the stream is shared: only whole lines go there, each after
  // the prefix. A null stream drops the text.
  Console(std::ostream* stream, std::optional<std::string> prefix);

  void Print(std::string_view text);
  void Flush();
  // Also ends a line that is being held back.
  void Close();

 private:
  void EndLine();

  std::ostream* stream_;
  std::optional<std::string> prefix_;
  std::string line_;
};

}  // namespace d1::sim
