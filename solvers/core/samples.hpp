#pragma once

#include <span>

#include "solvers/core/box.hpp"

namespace undula {

/// A three-dimensional array that is read a box at a time, so that no rank need hold all of it.
class Samples {
 public:
  virtual ~Samples() = default;

  /// Along x, y and z.
  virtual Index3 shape() const = 0;

  /// Fills `values` with a box of the array, x fastest. Throws InputError if it cannot be read.
  virtual void read(const Box& box, std::span<double> values) const = 0;
};

}  // namespace undula
