// Reading inputs, and writing results so that they appear whole or not at all.
#pragma once

#include <string>
#include <string_view>

namespace d1::sim {

// Throws BadInput with the path and the system's reason.
std::string ReadFile(const std::string& path);

// Throws BadInput unless `path` can be written. Changes nothing.
void CheckOutputPath(const std::string& path);

// A result file. Make it before the run, which checks the path, and commit it afterwards.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  // Replaces the file in one step; through a symbolic link, its target. A device or a pipe is
  // written in place. On failure the old file stays, and the Error has status kWriteFailed.
  void Commit(std::string_view contents) const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace d1::sim
