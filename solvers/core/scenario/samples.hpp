#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "solvers/core/grid/box.hpp"
#include "solvers/core/grid/region.hpp"

namespace undula {

class DeviceArray;

/// A three-dimensional array that is read a box at a time, so that no rank need hold all of it.
class Samples {
 public:
  virtual ~Samples() = default;

  /// Along x, y and z.
  virtual Index3 shape() const = 0;

  /// The letters of the axes that its user's array has, slowest first.
  virtual std::string axes() const { return "zyx"; }
  /// Where the file itself puts its first and last samples, if it does.
  virtual std::optional<Region> stated_region() const { return std::nullopt; }

  /// Fills `values` with a box of the array, x fastest. Throws InputError if it cannot be read.
  virtual void read(const Box& box, std::span<double> values) const = 0;
  /// All of them as their user's array has them, if that lies in a back end's memory.
  virtual const DeviceArray* on_device() const { return nullptr; }

  /// Of that array, along x, y and z.
  Index3 own_strides() const {
    const std::string letters = axes();
    Index3 strides{};
    Index stride = 1;
    for (auto letter = letters.rbegin(); letter != letters.rend(); ++letter)
      strides[*letter - 'x'] = std::exchange(stride, stride * shape()[*letter - 'x']);
    return strides;
  }
};

}  // namespace undula
