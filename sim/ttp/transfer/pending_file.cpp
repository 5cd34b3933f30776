#include "sim/ttp/transfer/pending_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "sim/support/error.h"

namespace d1::sim {

namespace fs = std::filesystem;

PendingFile::PendingFile(const std::string& path) : path_(path == "-" ? "/dev/stdout" : path) {
  if (path == "-") {
    stream_.reset(fdopen(dup(STDOUT_FILENO), "w"));
    Require(stream_ != nullptr);
    return;
  }
  CheckOutputPath(path_);
  std::error_code ignored;
  const fs::file_status old = fs::status(path_, ignored);
  if (fs::is_other(old) || fs::equivalent(path_, "/dev/stdout", ignored) ||
      fs::equivalent(path_, "/dev/stderr", ignored)) {
    stream_ = OpenStream(path_);
    return;
  }
  const fs::path name = fs::path(LinkTarget(path_))
                            .replace_filename(fmt::format(".d1sim-{:x}", std::random_device()()));
  stream_.reset(std::fopen(name.c_str(), "wx"));
  Require(stream_ != nullptr);
  temporary_ = name;
  if (fs::exists(old)) fs::permissions(name, old.permissions(), ignored);
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::Append(golden::ttp::ByteSpan bytes) {
  Require(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size() &&
          std::fflush(stream_.get()) == 0);
}

void PendingFile::Commit() {
  Require(std::fclose(stream_.release()) == 0);
  if (temporary_.empty()) return;
  Require(std::rename(temporary_.c_str(), LinkTarget(path_).c_str()) == 0);
  temporary_.clear();
}

void PendingFile::Require(bool succeeded) const {
  if (succeeded) return;
  throw Error(ExitStatus::kWriteFailed,
              fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
}

}  // namespace d1::sim
