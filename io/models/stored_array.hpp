#pragma once

#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "io/formats/binary_file.hpp"
#include "io/models/model_file.hpp"

namespace undula {

/// An array as it lies in a file: three dimensions, slowest first, with ones in front of a smaller array's.
class StoredArray {
 public:
  virtual ~StoredArray() = default;

  /// Fills `values` with a block, the last dimension fastest.
  virtual void read(const Index3& start, const Index3& count, std::span<double> values) const = 0;
  virtual const DeviceArray* on_device() const { return nullptr; }
};

struct OpenedArray {
  std::unique_ptr<const StoredArray> stored;
  /// As its user knows it, which is the order of `axes`.
  std::vector<Index> shape;
  /// Those dimensions as they are stored, slowest first.
  std::vector<int> storage_order;
  /// If the file says so, where the first and the last sample along each of them lie.
  std::vector<std::array<Vec3, 2>> ends{};
};

inline std::vector<int> row_major_order(std::size_t dimensions) {
  std::vector<int> order(dimensions);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// Throws InputError unless there are one to three dimensions, and none is empty.
void check_model_shape(const std::filesystem::path& path, const std::vector<Index>& shape);

/// "174 x 500".
std::string shape_text(const std::vector<Index>& shape);

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// An array of any number of dimensions, which may be complex.
struct NumberArray {
  std::vector<Index> shape;
  bool complex = false;
  /// Gives the entries [first, end) along the first dimension, with the last dimension fastest, and the parts
  /// of a complex value side by side.
  std::function<std::vector<double>(Index first, Index end)> read;

  /// How many numbers each of those entries has.
  Index in_entry() const {
    return std::accumulate(shape.begin() + 1, shape.end(), Index{complex ? 2 : 1}, std::multiplies{});
  }
};

/// From its first bytes and its name, unless the file says so itself; see ModelFile::format.
std::string format_of(const ModelFile& model, const BinaryFile& file);

NumberArray open_hdf5_numbers(const ModelFile& model);
NumberArray open_npy_numbers(BinaryFile file);

OpenedArray open_held_array(const HeldArray& array, const ModelFile& model);
OpenedArray open_hdf5_array(const ModelFile& model);
OpenedArray open_npy_array(BinaryFile file);
OpenedArray open_raw_array(BinaryFile file, const ModelFile& model);
OpenedArray open_segy_array(BinaryFile file, const ModelFile& model);

}  // namespace undula
