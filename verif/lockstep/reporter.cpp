#include "verif/lockstep/reporter.h"

#include <fmt/core.h>

#include "verif/golden/disassemble.h"
#include "verif/lockstep/mismatch.h"

namespace d1::lockstep {

std::string Hex(std::uint64_t value) { return fmt::format("{:#x}", value); }

std::string Site::Text() const {
  const std::string place = fmt::format("thread {}, pc {:#x}", thread, pc);
  return instruction == 0 ? place
                          : fmt::format("{} ({})", place, golden::Disassemble(instruction, pc));
}

void Reporter::Fail(const std::optional<Site>& site, std::string_view what,
                    std::string_view expected, std::string_view actual) const {
  throw Mismatch(fmt::format("mismatch at {}: {}: expected {}, actual {}", Where(site), what,
                             expected, actual));
}

void Reporter::Race(const std::optional<Site>& site, std::string_view what) const {
  throw Mismatch(fmt::format("race in the program at {}: {}", Where(site), what));
}

std::string Reporter::Where(const std::optional<Site>& site) const {
  const std::string time =
      boot_ ? fmt::format("cycle {}", now_ - *boot_) : fmt::format("cycle {} of loading", now_);
  return site ? fmt::format("{}, {}", time, site->Text()) : time;
}

}  // namespace d1::lockstep
