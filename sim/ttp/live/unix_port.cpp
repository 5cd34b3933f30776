#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "sim/support/error.h"
#include "sim/ttp/live/host_port.h"

namespace d1::sim {
namespace {

class UnixAddress {
 public:
  explicit UnixAddress(const std::string& path) {
    if (path.size() >= sizeof address_.sun_path) {
      throw BadInput(fmt::format("the socket path {} is too long: {} bytes, of at most {}", path,
                                 path.size(), sizeof address_.sun_path - 1));
    }
    address_.sun_family = AF_UNIX;
    path.copy(address_.sun_path, path.size());
  }

  [[nodiscard]] const char* path() const { return address_.sun_path; }
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
  static constexpr socklen_t kSize = sizeof(sockaddr_un);

 private:
  sockaddr_un address_{};
};

Descriptor DatagramSocket() {
  Descriptor descriptor(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!descriptor.valid()) {
    throw BadInput(fmt::format("cannot make a Unix socket: {}", std::strerror(errno)));
  }
  return descriptor;
}

bool SameFile(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// A socket outlives a process that crashed, and then refuses connections.
void RemoveIfStale(const UnixAddress& local) {
  struct stat file{};
  if (lstat(local.path(), &file) != 0) return;
  if (!S_ISSOCK(file.st_mode)) {
    throw BadInput(fmt::format("cannot make the socket {}: a file has that name", local.path()));
  }
  const Descriptor probe = DatagramSocket();
  const int error = connect(probe.get(), local.get(), UnixAddress::kSize) == 0 ? 0 : errno;
  if (error == 0 || error == EPROTOTYPE || error == EPERM) {
    throw BadInput(fmt::format("the socket {} is in use by another process", local.path()));
  }
  if (error != ECONNREFUSED || unlink(local.path()) != 0) {
    throw BadInput(
        fmt::format("cannot replace the socket {}: {}", local.path(), std::strerror(errno)));
  }
}

class UnixPort final : public HostPort {
 public:
  UnixPort(const UnixAddress& local, const UnixAddress& remote)
      : HostPort(DatagramSocket()), local_(local), remote_(remote) {
    RemoveIfStale(local_);
    if (bind(descriptor(), local_.get(), UnixAddress::kSize) != 0) {
      throw BadInput(
          fmt::format("cannot make the socket {}: {}", local_.path(), std::strerror(errno)));
    }
    lstat(local_.path(), &bound_);
  }

  ~UnixPort() override {
    struct stat file{};  // By now the name may be someone else's.
    if (lstat(local_.path(), &file) == 0 && SameFile(file, bound_)) unlink(local_.path());
  }

  Sent Send(golden::ttp::ByteSpan frame) override {
    const ssize_t sent =
        sendto(descriptor(), frame.data(), frame.size(), 0, remote_.get(), UnixAddress::kSize);
    const int error = errno;
    if (sent >= 0) return Note(Sent::kYes);
    if (error == EAGAIN || error == ENOBUFS) {
      return Note(Sent::kLater, fmt::format("{} is not being read", remote_.path()));
    }
    if (error == ENOENT || error == ECONNREFUSED) {
      return Note(Sent::kLost, fmt::format("nothing listens at {}", remote_.path()));
    }
    const std::string message =
        fmt::format("cannot send to {}: {}", remote_.path(), std::strerror(error));
    if (error == EMSGSIZE) return Note(Sent::kLost, message);
    throw BadInput(message);
  }

 private:
  UnixAddress local_;
  UnixAddress remote_;
  struct stat bound_{};
};

}  // namespace

std::unique_ptr<HostPort> OpenUnixPort(const std::string& local, const std::string& remote) {
  namespace fs = std::filesystem;
  const UnixAddress local_address(local);
  const UnixAddress remote_address(remote);
  std::error_code ignored;
  if (fs::exists(remote, ignored) && !fs::is_socket(remote, ignored)) {
    throw BadInput(fmt::format("cannot send to {}: it is not a socket", remote));
  }
  auto port = std::make_unique<UnixPort>(local_address, remote_address);
  struct stat near{};
  struct stat far{};
  if (stat(local.c_str(), &near) == 0 && stat(remote.c_str(), &far) == 0 && SameFile(near, far)) {
    throw BadInput(fmt::format("{} is named for both ends of the wire", local));
  }
  return port;
}

}  // namespace d1::sim
