// What a test takes from the command that runs it: a seed, a folder for its files, and WAVES.
#pragma once

#include <cstdint>
#include <filesystem>

namespace d1::test {

// The SEED variable, or 1. Every random choice of a test must follow from it.
std::uint64_t Seed();

// Whether WAVES=1 asks for FST files, which belong in ArtifactDir().
bool WavesEnabled();

// The running test's own folder, made on first use. It is empty when the test starts, and stays
// afterwards only if the test failed or waves are on.
std::filesystem::path ArtifactDir();

// Where that folder is, whether or not it exists.
std::filesystem::path ArtifactPath();

}  // namespace d1::test
