#include "sim/ttp/live/pcap_writer.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <utility>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

// Both are in the host's byte order, which a reader tells from the magic number.
struct PcapFileHeader {
  std::uint32_t magic = 0xa1b2c3d4;  // Times are in microseconds.
  std::uint16_t major_version = 2;
  std::uint16_t minor_version = 4;
  std::uint64_t reserved = 0;
  std::uint32_t snap_length = PcapWriter::kMaxFrameBytes;
  std::uint32_t link_type = 1;  // Ethernet.
};

struct PcapRecordHeader {
  std::uint32_t seconds;
  std::uint32_t microseconds;
  std::uint32_t captured_length;
  std::uint32_t original_length;
};

template <typename Header>
std::string AsBytes(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

}  // namespace

PcapWriter::PcapWriter(std::string path) : path_(std::move(path)), stream_(OpenStream(path_)) {
  Append(AsBytes(PcapFileHeader{}));
}

void PcapWriter::Write(golden::ttp::ByteSpan frame) {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  const auto length = static_cast<std::uint32_t>(frame.size());
  std::string record =
      AsBytes(PcapRecordHeader{.seconds = static_cast<std::uint32_t>(now.tv_sec),
                               .microseconds = static_cast<std::uint32_t>(now.tv_nsec / 1000),
                               .captured_length = length,
                               .original_length = length});
  Append(record.append(frame.begin(), frame.end()));
}

void PcapWriter::Append(std::string_view record) {
  const int file = fileno(stream_.get());
  for (std::size_t done = 0; done < record.size();) {
    const ssize_t written = write(file, record.data() + done, record.size() - done);
    if (written < 0) {
      const std::string message = fmt::format("cannot write {}: {}", path_, std::strerror(errno));
      const off_t whole = lseek(file, 0, SEEK_CUR) - static_cast<off_t>(done);
      [[maybe_unused]] const int fails_on_a_pipe = ftruncate(file, whole);
      throw Error(ExitStatus::kWriteFailed, message);
    }
    done += written;
  }
}

}  // namespace d1::sim
