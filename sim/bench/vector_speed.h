// The speed of the vector kernels. Each figure is of a kernel's first call, from before its
// arguments are loaded until its last store is in memory, on one thread and with arrays that start
// on a line.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "sim/machine/machine_options.h"

namespace d1::sim {

inline constexpr std::uint32_t kSgemmSize = 128;

// The multiply-adds of a product of that size, over those that the lanes could do in its cycles.
double SgemmUtilization(const MachineOptions& options);

// Elements a cycle, by kernel. axpy and dot get two arrays that each fill a fifth of the SRAM,
// 65,536 elements on d1, and the rest 64 x 128 elements.
std::map<std::string, double> StreamSpeeds(const MachineOptions& options);
std::map<std::string, double> LayerSpeeds(const MachineOptions& options);

}  // namespace d1::sim
