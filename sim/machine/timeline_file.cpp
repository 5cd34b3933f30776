#include "sim/machine/timeline_file.h"

#include <fmt/core.h>

#include <utility>

#include "sim/support/json.h"

namespace d1::sim {

TimelineFile::TimelineFile(std::string path) : file_(std::move(path)) { file_.Append("["); }

unsigned TimelineFile::AddGroup(const std::string& name) {
  AddEvent(fmt::format(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
                       ++last_id_, JsonString(name)));
  return last_id_;
}

TimelineFile::Track TimelineFile::AddTrack(unsigned group, const std::string& name) {
  AddEvent(
      fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":{}}}}})",
                  group, ++last_id_, JsonString(name)));
  return {.group = group, .id = last_id_};
}

void TimelineFile::AddSlice(Track track, const std::string& name, std::uint64_t first,
                            std::uint64_t end, std::string_view details) {
  std::string& quoted = quoted_names_[name];
  if (quoted.empty()) quoted = JsonString(name);
  AddEvent(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{}{}}})",
                       track.group, track.id, first, end - first, quoted,
                       details.empty() ? "" : fmt::format(R"(,"args":{{{}}})", details)));
}

void TimelineFile::Close() {
  file_.Append("\n]\n");
  file_.Flush();
}

void TimelineFile::AddEvent(const std::string& event) {
  file_.Append(std::exchange(separator_, ",\n"));
  file_.Append(event);
}

}  // namespace d1::sim
