// A capture in the classic pcap format: Ethernet without the FCS, stamped with the time of day.
#pragma once

#include <string>
#include <string_view>

#include "sim/support/files.h"
#include "verif/golden/ttp/frame.h"

namespace d1::sim {

// Nothing is buffered, and a record that does not fit is taken back. So the file is readable during
// the run and however that ends. Failures are Errors with status kWriteFailed.
class PcapWriter {
 public:
  static constexpr std::size_t kMaxFrameBytes = 65535;

  explicit PcapWriter(std::string path);

  void Write(golden::ttp::ByteSpan frame);

 private:
  void Append(std::string_view record);

  std::string path_;
  Stream stream_;
};

}  // namespace d1::sim
