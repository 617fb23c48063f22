#include "io/models/shot_data.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/models/stored_array.hpp"
#include "io/segy/observed_gathers.hpp"

namespace undula {
namespace {

NumberArray numbers_in(const HeldArray& held) {
  NumberArray array{held.shape, held.complex, {}};
  array.read = [held, array](Index first, Index end) {
    std::vector<double> values((end - first) * array.in_entry());
    held.read(first * array.in_entry(), {std::ssize(values), 1, 1}, {1, 0, 0}, values);
    return values;
  };
  return array;
}

constexpr const char* kHoldsInfinity = "it holds an infinity; write NaN for what is to be left out";

class ArrayData final : public ShotData {
 public:
  /// Reading the array must keep `on_device` alive.
  ArrayData(NumberArray array, std::string path, const DataShape& shape, bool is_real,
            const DeviceArray* on_device = nullptr)
      : array_(std::move(array)),
        on_device_(on_device),
        path_(std::move(path)),
        by_shot_(shape.shots > 0),
        widens_(shape.complex && !array_.complex),
        is_real_(is_real) {
    std::vector<Index> wanted = shape.extents;
    if (shape.may_end_early && array_.shape.size() == wanted.size() + (by_shot_ ? 1 : 0))
      wanted.front() = array_.shape[by_shot_ ? 1 : 0];
    if (by_shot_) wanted.insert(wanted.begin(), shape.shots);
    if (array_.shape != wanted) {
      throw file_error(path_, fmt::format("its shape is {}, but that of {} is {}",
                                          array_.shape.empty() ? "a single number" : shape_text(array_.shape),
                                          shape.name, shape_text(wanted)));
    }
    if (array_.complex && (is_real || !shape.complex))
      throw file_error(path_, "it holds complex numbers, where real ones are needed");
    if (on_device != nullptr && (std::isinf(on_device->least()) || std::isinf(on_device->greatest())))
      throw file_error(path_, kHoldsInfinity);
  }

  std::vector<double> read(Index shot) const override {
    std::vector<double> values =
        by_shot_ ? array_.read(shot, shot + 1) : array_.read(0, array_.shape.front());
    if (std::ranges::any_of(values, [](double value) { return std::isinf(value); }))
      throw file_error(path_, kHoldsInfinity);
    if (!widens_) return values;
    std::vector<double> parts;
    for (const double value : values)
      parts.insert(parts.end(), {value, is_real_ || std::isnan(value) ? value : 0});
    return parts;
  }

  std::optional<Numbers> in_memory_of(const Backend& backend, Index shot) const override {
    if (on_device_ == nullptr || !on_device_->lies_with(backend) || widens_) return std::nullopt;
    const Numbers& all = on_device_->numbers();
    return by_shot_ ? all.part(shot * array_.in_entry(), array_.in_entry()) : all;
  }

 private:
  NumberArray array_;
  const DeviceArray* on_device_;
  std::string path_;
  bool by_shot_;
  bool widens_;  ///< Real data stands beside a complex dataset.
  bool is_real_;
};

}  // namespace

std::shared_ptr<const ShotData> open_shot_data(const DataEntry& data, const HeldArray* held,
                                               const DataShape& shape, const Grid& grid, bool is_real) {
  if (held != nullptr)
    return std::make_shared<ArrayData>(numbers_in(*held), data.path, shape, is_real, held->on_device());
  ModelFile named;
  named.path = data.path;
  named.dataset = data.dataset;
  // Its shape makes any unknown file a raw one.
  named.shape = shape.extents;
  BinaryFile file(data.path);
  const std::string format = format_of(named, file);
  if (format == "raw") throw file_error(data.path, "it must be HDF5, .npy or SEG-Y");
  if (data.dataset && format != "hdf5")
    throw file_error(data.path, "dataset applies only to HDF5; remove it");
  if (format == "segy") return open_observed_gathers(data.path, shape, grid);
  return std::make_shared<ArrayData>(
      format == "hdf5" ? open_hdf5_numbers(named) : open_npy_numbers(std::move(file)), data.path, shape,
      is_real);
}

}  // namespace undula
