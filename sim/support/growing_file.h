// A file that is written as the run goes.
#pragma once

#include <string>
#include <string_view>

#include "sim/support/files.h"

namespace d1::sim {

// Each method throws an Error with status kWriteFailed if the file does not take the bytes.
class GrowingFile {
 public:
  explicit GrowingFile(std::string path);

  void Append(std::string_view bytes);
  void Flush();

 private:
  void Require(bool succeeded) const;

  std::string path_;
  Stream stream_;
};

}  // namespace d1::sim
