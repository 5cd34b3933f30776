// A result that is too large to keep in memory, and yet must appear whole or not at all.
#pragma once

#include <string>

#include "sim/support/files.h"
#include "verif/golden/ttp/frame.h"

namespace d1::sim {

// Grows beside its path under a hidden name. A device, a pipe or standard output ("-") is written
// in place instead. Failures are Errors with status kWriteFailed.
class PendingFile {
 public:
  // Throws BadInput unless `path` can be written.
  explicit PendingFile(const std::string& path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  // Without Commit, leaves the old file and nothing else.
  ~PendingFile();

  void Append(golden::ttp::ByteSpan bytes);
  // Replaces the file in one step; through a symbolic link, its target.
  void Commit();

 private:
  void Require(bool succeeded) const;

  std::string path_;
  std::string temporary_;
  Stream stream_{nullptr, std::fclose};
};

}  // namespace d1::sim
