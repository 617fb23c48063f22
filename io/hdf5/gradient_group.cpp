#include "io/hdf5/gradient_group.hpp"

#include <numeric>
#include <span>

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "io/hdf5/chunks.hpp"
#include "solvers/core/errors.hpp"

namespace undula {
namespace {

h5::Handle write_number(hid_t group, const std::string& name, double value) {
  h5::Handle dataset(H5Dcreate2(group, name.c_str(), H5T_NATIVE_DOUBLE, h5::Handle(H5Screate(H5S_SCALAR)),
                                H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  h5::check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
  return dataset;
}

}  // namespace

void write_gradient(hid_t file, const Gradient& gradient) {
  const h5::Handle group = h5::create_group(file, "gradient");
  h5::write_attribute(group, "type", std::string("gradient"));
  write_number(group, "objective", gradient.objective);
  for (const Gradient::Dataset& array : gradient.datasets) {
    if (array.shape.empty()) {
      write_number(group, array.name, array.values.front());
      continue;
    }
    const h5::Handle dataset = h5::write_in_chunks(
        group, array.name, H5T_NATIVE_DOUBLE, {array.shape.begin(), array.shape.end()}, array.values.data());
    for (unsigned n = 0; n < array.shape.size(); ++n) {
      std::vector<Index> numbers(array.shape[n]);
      std::iota(numbers.begin(), numbers.end(), 0);
      const std::string name = array.dimension(n);
      const h5::Handle scale =
          h5::write_in_chunks(group, name, H5T_NATIVE_INT64, {numbers.size()}, numbers.data());
      h5::write_attribute(scale, "units", std::string("1"));
      h5::check(H5DSset_scale(scale, name.c_str()));
      h5::check(H5DSattach_scale(dataset, scale, n));
    }
  }
}

void add_stored_gradient(const std::filesystem::path& path, Gradient& gradient) {
  try {
    const h5::Handle file = h5::open_file(path);
    const auto add = [&](const std::string& name, std::span<double> sums) {
      const h5::Handle dataset(H5Dopen2(file, ("gradient/" + name).c_str(), H5P_DEFAULT));
      if (H5Sget_simple_extent_npoints(h5::Handle(H5Dget_space(dataset))) != std::ssize(sums))
        throw std::runtime_error(name + " has another shape");
      std::vector<double> stored(sums.size());
      h5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored.data()));
      for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += stored[n];
    };
    add("objective", {&gradient.objective, 1});
    for (Gradient::Dataset& array : gradient.datasets) add(array.name, array.values);
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format(
        "{}: the gradient of the finished shots cannot be read ({}); begin again with --overwrite",
        path.string(), error.what()));
  }
}

}  // namespace undula
