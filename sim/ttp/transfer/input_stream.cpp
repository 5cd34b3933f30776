#include "sim/ttp/transfer/input_stream.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "sim/support/error.h"

namespace d1::sim {

InputStream::InputStream(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  struct stat file{};
  if (!descriptor_.valid() || fstat(descriptor(), &file) != 0) Fail(errno);
  if (S_ISDIR(file.st_mode)) Fail(EISDIR);
}

std::optional<golden::ttp::Bytes> InputStream::Read(std::size_t limit) {
  // Not O_NONBLOCK, which would stay on a terminal that the shell shares.
  pollfd watched{descriptor(), POLLIN, 0};
  if (poll(&watched, 1, 0) <= 0) return std::nullopt;
  golden::ttp::Bytes bytes(limit);
  const ssize_t count = read(descriptor(), bytes.data(), limit);
  if (count < 0) Fail(errno);
  bytes.resize(count);
  return bytes;
}

void InputStream::Fail(int error) const {
  throw BadInput(fmt::format("cannot read {}: {}", name_, std::strerror(error)));
}

}  // namespace d1::sim
