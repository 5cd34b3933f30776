// Streams elements through the converter, one a cycle, on any engine.
#pragma once

#include <cstdint>
#include <functional>

#include "sim/convert/converter_checker.h"
#include "sim/machine/machine_options.h"

namespace d1::sim {

struct ConverterStream {
  std::uint64_t size = 0;
  std::function<ConverterJob(std::uint64_t element)> job;
  std::function<void(const golden::Converted&)> on_result;  // Called in the elements' order.
};

// `*cycles` is up to date, and the waves are complete, when it returns or throws. The golden model
// alone takes one cycle an element.
void RunConverter(const ConverterStream& stream, const MachineOptions& options,
                  std::uint64_t* cycles);

}  // namespace d1::sim
