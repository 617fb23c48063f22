#pragma once

#include <optional>
#include <utility>

#include <nanobind/ndarray.h>

#include "io/models/held_array.hpp"

// Arrays pass between Python's libraries and the engine by DLPack.
namespace undula::python {

using AnyArray = nanobind::ndarray<nanobind::ro, nanobind::c_contig>;

/// DLPack's kind of device, and its index.
std::pair<int, int> device_of(const Backend& backend);

/// Of an array that lies on the host or with the keeper; none unless it holds floats or doubles, real or
/// complex.
std::optional<HeldArray> copy_onto(const std::shared_ptr<Backend>& keeper, const AnyArray& array);

/// Adds the class HeldArray, and the function `hold` for numpy's arrays.
void define_arrays(nanobind::module_& module);

}  // namespace undula::python
