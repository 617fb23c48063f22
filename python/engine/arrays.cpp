#include "python/engine/arrays.hpp"

#include <nanobind/stl/complex.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

namespace undula::python {
namespace {

namespace nb = nanobind;

using AnyArray = nb::ndarray<nb::ro, nb::c_contig>;
using NumpyArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

struct NumberType {
  bool complex = false;
  bool of_doubles = false;

  nb::dlpack::dtype in_dlpack() const {
    if (complex) return of_doubles ? nb::dtype<std::complex<double>>() : nb::dtype<std::complex<float>>();
    return of_doubles ? nb::dtype<double>() : nb::dtype<float>();
  }
  Index numbers_in(std::size_t values) const { return static_cast<Index>(values) * (complex ? 2 : 1); }
};

std::optional<NumberType> number_type_of(const nb::dlpack::dtype& type) {
  for (const NumberType known : {NumberType{false, false}, {false, true}, {true, false}, {true, true}}) {
    if (known.in_dlpack() == type) return known;
  }
  return std::nullopt;
}

/// The array must be of float32, float64 or complex128, and must not change afterwards.
HeldArray hold(const NumpyArray& array) {
  HeldArray held{
      {array.shape_ptr(), array.shape_ptr() + array.ndim()}, {}, std::make_shared<NumpyArray>(array)};
  if (array.dtype() == nb::dtype<float>()) {
    held.values = std::span(static_cast<const float*>(array.data()), array.size());
  } else {
    held.complex = array.dtype() == nb::dtype<std::complex<double>>();
    held.values = std::span(static_cast<const double*>(array.data()), array.size() * (held.complex ? 2 : 1));
  }
  return held;
}

const DeviceArray& device_array_of(const HeldArray& held) {
  return *std::get<std::shared_ptr<const DeviceArray>>(held.values);
}

nb::ndarray<> as_capsule(const HeldArray& held) {
  const DeviceArray& array = device_array_of(held);
  const nb::capsule owner(new HeldArray(held),
                          [](void* copy) noexcept { delete static_cast<HeldArray*>(copy); });
  const std::vector<std::size_t> shape(held.shape.begin(), held.shape.end());
  const auto [kind, index] = device_of(*array.keeper());
  return {array.numbers().data,
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          NumberType{held.complex, array.numbers().are_doubles}.in_dlpack(),
          kind,
          index};
}

/// The target must have as many values. On the host it must have the same type too.
void write_into(const HeldArray& held, const AnyArray& target) {
  const DeviceArray& array = device_array_of(held);
  const std::optional<NumberType> type = number_type_of(target.dtype());
  const bool lies_with_it = std::pair(target.device_type(), target.device_id()) == device_of(*array.keeper());
  const bool is_alike = type && type->of_doubles == array.numbers().are_doubles;
  if (!type || type->numbers_in(target.size()) != array.numbers().size ||
      !(lies_with_it || (is_alike && target.device_type() == nb::device::cpu::value)))
    throw std::runtime_error("an array cannot be written into one of another size, type or device");
  // A callback of JAX gets the arrays that it is to fill as read-only ones.
  void* data = const_cast<void*>(target.data());
  is_alike ? array.copy_to(data) : array.convert_into({data, array.numbers().size, type->of_doubles});
}

}  // namespace

std::pair<int, int> device_of(const Backend& backend) {
  constexpr std::array kKinds{nb::device::cpu::value, nb::device::cuda::value, nb::device::rocm::value};
  return {kKinds[static_cast<int>(backend.kind())], backend.device_index()};
}

std::optional<HeldArray> copy_onto(const std::shared_ptr<Backend>& keeper, nb::handle object) {
  auto array = nb::cast<AnyArray>(object);
  const auto kind = static_cast<nb::dlpack::dtype_code>(array.dtype().code);
  // Its own library widens one of half precision.
  if (array.dtype().bits == 16 &&
      (kind == nb::dlpack::dtype_code::Float || kind == nb::dlpack::dtype_code::Bfloat))
    array = AnyArray(nb::cast<nb::ndarray<const float, nb::c_contig>>(object));
  const std::optional<NumberType> type = number_type_of(array.dtype());
  if (!type) return std::nullopt;
  const auto copy = std::make_shared<DeviceArray>(keeper, type->numbers_in(array.size()), type->of_doubles);
  copy->copy_from(array.data());
  return HeldArray{.shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()},
                   .values = copy,
                   .complex = type->complex};
}

void define_arrays(nb::module_& module) {
  module.def("hold", hold);
  // The methods are for those on a device.
  nb::class_<HeldArray>(module, "HeldArray")
      .def_ro("shape", &HeldArray::shape)
      .def_ro("is_complex", &HeldArray::complex)
      .def("has_doubles", [](const HeldArray& held) { return device_array_of(held).numbers().are_doubles; })
      .def("device", [](const HeldArray& held) { return device_of(*device_array_of(held).keeper()); })
      .def("equals",
           [](const HeldArray& held, const HeldArray& other) {
             return held.shape == other.shape && device_array_of(held).equals(device_array_of(other));
           })
      .def("as_capsule", as_capsule)
      .def("write_into", write_into);
}

}  // namespace undula::python
