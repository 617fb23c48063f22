#include "io/models/held_array.hpp"

#include <algorithm>
#include <atomic>

#include "io/models/stored_array.hpp"
#include "solvers/core/grid/box.hpp"
#include "solvers/core/overloaded.hpp"

namespace undula {
namespace {

class ArrayInMemory final : public StoredArray {
 public:
  explicit ArrayInMemory(HeldArray array) : array_(std::move(array)) {
    std::ranges::reverse_copy(array_.shape, all_.high.begin());
  }

  void read(const Index3& start, const Index3& count, std::span<double> values) const override {
    array_.read(place_in(all_, {start[2], start[1], start[0]}), {count[2], count[1], count[0]},
                dense_strides(all_.high), values.first(count[0] * count[1] * count[2]));
  }
  const DeviceArray* on_device() const override { return array_.on_device(); }

 private:
  HeldArray array_;
  Box all_{{}, {1, 1, 1}};
};

}  // namespace

Index HeldArray::next_serial() {
  static std::atomic<Index> last = 0;
  return ++last;
}

const DeviceArray* HeldArray::on_device() const {
  const auto* array = std::get_if<std::shared_ptr<const DeviceArray>>(&values);
  return array != nullptr ? array->get() : nullptr;
}

void HeldArray::read(Index first, const Index3& extents, const Index3& strides,
                     std::span<double> block) const {
  const auto from_host = [&](const auto& held) {
    double* next = block.data();
    for_each_point({{}, {1, extents[1], extents[2]}}, [&](const Index3& row) {
      next = std::copy_n(held.data() + first + offset_at(row, strides), extents[0], next);
    });
  };
  std::visit(Overloaded{[&](const std::shared_ptr<const DeviceArray>& array) {
                          array->read(first, extents, strides, block);
                        },
                        from_host},
             values);
}

OpenedArray open_held_array(const HeldArray& array, const ModelFile& model) {
  check_model_shape(model.path, array.shape);
  if (array.complex) throw file_error(model.path, "a model needs real numbers");
  return {std::make_unique<ArrayInMemory>(array), array.shape, row_major_order(array.shape.size())};
}

}  // namespace undula
