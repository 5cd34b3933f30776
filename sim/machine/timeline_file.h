// The --trace file: an array of events in Chrome's JSON trace format, which Perfetto opens. A cycle
// is shown as a microsecond, the format's unit, so that no time is ever rounded.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "sim/support/growing_file.h"

namespace d1::sim {

// Each method throws an Error with status kWriteFailed if the file does not take an event.
class TimelineFile {
 public:
  struct Track {
    unsigned group = 0;
    unsigned id = 0;
  };

  explicit TimelineFile(std::string path);

  // The format's processes and threads.
  unsigned AddGroup(const std::string& name);
  Track AddTrack(unsigned group, const std::string& name);

  // From cycle `first` up to, but without, `end`. Those of one track must not overlap. `details`
  // are the members of a JSON object.
  void AddSlice(Track track, const std::string& name, std::uint64_t first, std::uint64_t end,
                std::string_view details = {});

  void Close();

 private:
  void AddEvent(const std::string& event);

  GrowingFile file_;
  std::string_view separator_ = "\n";
  unsigned last_id_ = 0;
  std::map<std::string, std::string> quoted_names_;
};

}  // namespace d1::sim
