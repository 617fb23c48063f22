#include "python/engine/records.hpp"

#include <complex>
#include <numeric>

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "io/models/held_array.hpp"

namespace undula::python {
namespace {

namespace nb = nanobind;

using Names = std::vector<std::string>;

template <class Value>
nb::object array_of(std::vector<Value> values, const std::vector<Index>& shape,
                    nb::dlpack::dtype type = nb::dtype<Value>()) {
  auto* held = new std::vector<Value>(std::move(values));
  const nb::capsule owner(held, [](void* data) noexcept { delete static_cast<std::vector<Value>*>(data); });
  const std::vector<std::size_t> sizes(shape.begin(), shape.end());
  return nb::ndarray<nb::numpy>(held->data(), sizes.size(), sizes.data(), owner, nullptr, type).cast();
}

nb::tuple variable_of(const Names& axes, const nb::object& values, const std::string& unit) {
  nb::dict attributes;
  attributes["units"] = unit;
  return nb::make_tuple(axes, values, attributes);
}

nb::dlpack::dtype type_of(const Series& series) {
  if (series.precision == Precision::float32)
    return series.complex ? nb::dtype<std::complex<float>>() : nb::dtype<float>();
  return series.complex ? nb::dtype<std::complex<double>>() : nb::dtype<double>();
}

std::vector<Series::Dimension> axes_of(const MemorySink& sink, const Series& series, Index records) {
  std::vector<Series::Dimension> axes;
  if (sink.survey_shots() > 0) axes.push_back({"shot", sink.survey_shots()});
  if (!series.lists.empty()) {
    axes.push_back({series.lists, records});
  } else if (series.timed) {
    axes.push_back({"time", records, "s"});
    for (Index n = 0; n < records; ++n) axes.back().labels.push_back(series.time_of(n));
  }
  axes.insert(axes.end(), series.dimensions.begin(), series.dimensions.end());
  return axes;
}

nb::tuple labels_of(const Series::Dimension& axis) {
  if (!axis.labels.empty()) return variable_of({axis.name}, array_of(axis.labels, {axis.size}), axis.unit);
  std::vector<Index> numbers(axis.size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return variable_of({axis.name}, array_of(std::move(numbers), {axis.size}), "1");
}

nb::object take_values(MemorySink& sink, std::size_t id, std::size_t variable, Index records,
                       const std::shared_ptr<Backend>& keeper) {
  const Series series = sink.series()[id].as_for(variable);
  if (const auto on_device = sink.take_on_device(id, variable, records, keeper))
    return nb::cast(HeldArray{
        .shape = sink.shape_of(id, variable, records), .values = on_device, .complex = series.complex});
  MemorySink::Array array = sink.take(id, variable, records);
  return array_of(std::move(array.bytes), array.shape, type_of(series));
}

nb::tuple take_monitor(MemorySink& sink, std::size_t id, const std::shared_ptr<Backend>& keeper) {
  const Series& series = sink.series()[id];
  const Index records = sink.records_of(id);
  Names names;
  nb::dict coordinates;
  for (const Series::Dimension& axis : axes_of(sink, series, records))
    coordinates[names.emplace_back(axis.name).c_str()] = labels_of(axis);
  for (const Coordinate& along : sink.coordinates(id))
    coordinates[along.name.c_str()] = variable_of(along.axes, array_of(along.values, along.extents), "m");

  nb::dict variables;
  for (std::size_t n = 0; n < series.variables.size(); ++n) {
    const Series::Variable& variable = series.variables[n];
    variables[variable.name.c_str()] = variable_of({names.begin(), names.end() - variable.omitted},
                                                   take_values(sink, id, n, records, keeper), variable.unit);
  }

  nb::dict attributes;
  attributes["type"] = series.type;
  if (!series.ports.empty()) attributes["ports"] = series.ports;
  if (!series.ports.empty() && sink.survey_shots() == 0)
    attributes["driven_port"] = series.ports[sink.driven_port()];
  return nb::make_tuple(variables, coordinates, attributes);
}

}  // namespace

nb::tuple take_gradient(Gradient& gradient) {
  nb::dict variables;
  nb::dict coordinates;
  variables["objective"] = nb::make_tuple(Names{}, gradient.objective);
  for (Gradient::Dataset& array : gradient.datasets) {
    Names names;
    for (std::size_t n = 0; n < array.shape.size(); ++n) {
      names.push_back(array.dimension(n));
      coordinates[names.back().c_str()] = labels_of({names.back(), array.shape[n]});
    }
    variables[array.name.c_str()] =
        nb::make_tuple(names, array.on_device ? nb::cast(HeldArray{array.shape, array.on_device})
                                              : array_of(std::move(array.values), array.shape));
  }
  nb::dict attributes;
  attributes["type"] = "gradient";
  return nb::make_tuple(variables, coordinates, attributes);
}

nb::dict take_monitors(MemorySink& sink, const std::shared_ptr<Backend>& keeper) {
  nb::dict monitors;
  for (std::size_t id = 0; id < sink.series().size(); ++id)
    monitors[sink.series()[id].name.c_str()] = take_monitor(sink, id, keeper);
  return monitors;
}

}  // namespace undula::python
