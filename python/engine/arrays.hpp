#pragma once

#include <optional>
#include <utility>

#include <nanobind/ndarray.h>

#include "io/models/held_array.hpp"

// Arrays pass between Python's libraries and the engine by DLPack.
namespace undula::python {

/// DLPack's kind of device, and its index.
std::pair<int, int> device_of(const Backend& backend);

/// Of an array that lies on the host or with the keeper; none unless it holds floating-point numbers.
std::optional<HeldArray> copy_onto(const std::shared_ptr<Backend>& keeper, nanobind::handle object);

/// Adds the class HeldArray, and the function `hold` for numpy's arrays.
void define_arrays(nanobind::module_& module);

}  // namespace undula::python
