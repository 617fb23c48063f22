#pragma once

#include <nanobind/nanobind.h>

#include "solvers/core/gradient.hpp"
#include "solvers/monitors/memory_sink.hpp"

namespace undula::python {

/// Takes the records out of a sink, without copying them again. By monitor, it gives the arguments of an
/// xarray.Dataset: the variables, the coordinates and the attributes. Values that it has on a device stay
/// there, with the keeper, as a HeldArray.
nanobind::dict take_monitors(MemorySink& sink, const std::shared_ptr<Backend>& keeper);
/// The same for a gradient.
nanobind::tuple take_gradient(Gradient& gradient);

}  // namespace undula::python
