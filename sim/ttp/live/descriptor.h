// Owns a file descriptor.
#pragma once

#include <unistd.h>

#include <utility>

namespace d1::sim {

class Descriptor {
 public:
  // A negative number, as from a call that failed, owns nothing.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (valid()) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool valid() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace d1::sim
