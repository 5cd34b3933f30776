// The numbers and names of the node's CSRs.
#pragma once

#include <array>
#include <cstdint>

namespace d1::golden::csr {

enum Number : std::uint16_t {
  kFflags = 0x001,
  kFrm = 0x002,
  kFcsr = 0x003,
  kVstart = 0x008,
  kVxsat = 0x009,
  kVxrm = 0x00A,
  kVcsr = 0x00F,
  kMstatus = 0x300,
  kMisa = 0x301,
  kMie = 0x304,
  kMtvec = 0x305,
  kMcountinhibit = 0x320,
  kMhpmevent3 = 0x323,
  kMscratch = 0x340,
  kMepc = 0x341,
  kMcause = 0x342,
  kMtval = 0x343,
  kMip = 0x344,
  kTselect = 0x7A0,
  kTdata1 = 0x7A1,
  kTdata2 = 0x7A2,
  kTdata3 = 0x7A3,
  kEccCount = 0x7C0,
  kEccFault = 0x7C1,
  kDmaFault = 0x7C2,
  kMeshRoute = 0x7C3,
  kSrSeed = 0x800,
  kCflags = 0x801,
  kMxFlags = 0x802,
  kMcycle = 0xB00,
  kMinstret = 0xB02,
  kMhpmcounter3 = 0xB03,
  kCycle = 0xC00,
  kTime = 0xC01,
  kInstret = 0xC02,
  kHpmcounter3 = 0xC03,
  kVl = 0xC20,
  kVtype = 0xC21,
  kVlenb = 0xC22,
  kThreads = 0xCC0,
  kSramSize = 0xCC1,
  kMxuSize = 0xCC2,
  kMeshPlace = 0xCC3,
  kExtSize = 0xCC4,
  kMvendorid = 0xF11,
  kMarchid = 0xF12,
  kMimpid = 0xF13,
  kMhartid = 0xF14,
  kMconfigptr = 0xF15,
};

// Performance counters and their event selectors are numbered 3 to 31.
inline constexpr unsigned kHpmNumbers = 29;

struct Name {
  unsigned number;
  const char* name;
  unsigned count =
      1;  // Of consecutive CSRs, whose names end in the low five bits of their numbers.
};

inline constexpr auto kNames = std::to_array<Name>({
    {kFflags, "fflags"},
    {kFrm, "frm"},
    {kFcsr, "fcsr"},
    {kVstart, "vstart"},
    {kVxsat, "vxsat"},
    {kVxrm, "vxrm"},
    {kVcsr, "vcsr"},
    {kMstatus, "mstatus"},
    {kMisa, "misa"},
    {kMie, "mie"},
    {kMtvec, "mtvec"},
    {kMcountinhibit, "mcountinhibit"},
    {kMhpmevent3, "mhpmevent", kHpmNumbers},
    {kMscratch, "mscratch"},
    {kMepc, "mepc"},
    {kMcause, "mcause"},
    {kMtval, "mtval"},
    {kMip, "mip"},
    {kTselect, "tselect"},
    {kTdata1, "tdata1"},
    {kTdata2, "tdata2"},
    {kTdata3, "tdata3"},
    {kEccCount, "ecccount"},
    {kEccFault, "eccfault"},
    {kDmaFault, "dmafault"},
    {kMeshRoute, "meshroute"},
    {kSrSeed, "srseed"},
    {kCflags, "cflags"},
    {kMxFlags, "mxflags"},
    {kMcycle, "mcycle"},
    {kMinstret, "minstret"},
    {kMhpmcounter3, "mhpmcounter", kHpmNumbers},
    {kCycle, "cycle"},
    {kTime, "time"},
    {kInstret, "instret"},
    {kHpmcounter3, "hpmcounter", kHpmNumbers},
    {kVl, "vl"},
    {kVtype, "vtype"},
    {kVlenb, "vlenb"},
    {kThreads, "threads"},
    {kSramSize, "sramsize"},
    {kMxuSize, "mxusize"},
    {kMeshPlace, "meshplace"},
    {kExtSize, "extsize"},
    {kMvendorid, "mvendorid"},
    {kMarchid, "marchid"},
    {kMimpid, "mimpid"},
    {kMhartid, "mhartid"},
    {kMconfigptr, "mconfigptr"},
});

constexpr bool IsReadOnly(unsigned number) { return number >> 10 == 3; }

constexpr bool IsHpm(unsigned number, Number first) { return number - first < kHpmNumbers; }

}  // namespace d1::golden::csr
