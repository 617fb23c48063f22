#pragma once

#include <string_view>

#include "io/models/stored_array.hpp"
#include "io/segy/number_format.hpp"

namespace undula {

/// An array whose rows lie whole at regular offsets in a file.
class FlatArray final : public StoredArray {
 public:
  /// In bytes. The strides may be negative.
  struct Placement {
    Index origin = 0;
    Index plane_stride = 0;
    Index row_stride = 0;
  };

  FlatArray(BinaryFile file, const NumberFormat& format, const Placement& placement)
      : file_(std::move(file)), format_(format), placement_(placement) {}

  void read(const Index3& start, const Index3& count, std::span<double> values) const override;

 private:
  BinaryFile file_;
  NumberFormat format_;
  Placement placement_;
};

/// An array without gaps from `origin` to the end of the file. If the size is wrong, the error ends in
/// `remedy`.
OpenedArray open_packed_array(BinaryFile file, Index origin, const NumberFormat& format,
                              std::vector<Index> shape, std::vector<int> storage_order,
                              std::string_view remedy);

}  // namespace undula
