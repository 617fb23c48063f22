#include "io/models/model_file.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "io/models/oriented_samples.hpp"
#include "io/models/stored_array.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/strings.hpp"

namespace undula {
namespace {

bool holds_at(const BinaryFile& file, Index offset, std::string_view magic) {
  return offset + std::ssize(magic) <= file.size() && file.read(offset, std::ssize(magic)) == magic;
}

/// The signature may follow a user block, as in MATLAB's files.
bool has_hdf5_signature(const BinaryFile& file) {
  for (Index offset = 0; offset < file.size(); offset = std::max<Index>(2 * offset, 512)) {
    if (holds_at(file, offset, "\x89HDF\r\n\x1A\n")) return true;
  }
  return false;
}

void refuse_foreign_keys(const ModelFile& model, const std::string& format) {
  for (const auto& [key, is_given, owner] : {std::tuple{"dataset", model.dataset.has_value(), "hdf5"},
                                             {"shape", model.shape.has_value(), "raw"},
                                             {"type", model.type.has_value(), "raw"},
                                             {"byte_order", model.byte_order.has_value(), "raw"},
                                             {"inline_byte", model.inline_byte.has_value(), "segy"},
                                             {"crossline_byte", model.crossline_byte.has_value(), "segy"}}) {
    if (!is_given || format == owner) continue;
    throw file_error(
        model.path,
        fmt::format("{0} applies only to the format {1}, and this file is read as {2}; remove {0}", key,
                    owner, format));
  }
}

OpenedArray open_array(BinaryFile file, const ModelFile& model, const std::string& format) {
  if (format == "hdf5") return open_hdf5_array(model);
  if (format == "npy") return open_npy_array(std::move(file));
  if (format == "raw") return open_raw_array(std::move(file), model);
  return open_segy_array(std::move(file), model);
}

/// Empty if there is no natural choice.
std::string default_axes(std::size_t dimensions, bool is_segy, const std::array<bool, 3>& grid_extends) {
  std::string grid_axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid_extends[axis]) grid_axes += kAxisNames[axis];
  }
  if (is_segy) {
    if (dimensions == 3) return "xyz";
    if (grid_axes.size() == 2) return grid_axes;
    return grid_extends[2] ? "xz" : "";
  }
  if (dimensions == 3) return "zyx";
  if (dimensions == grid_axes.size()) return {grid_axes.rbegin(), grid_axes.rend()};
  return dimensions == 1 ? "z" : "";
}

void check_axes(const ModelFile& model, const std::string& axes, const std::vector<Index>& shape) {
  const std::string example = shape.size() == 2 ? "zx" : std::string("zyx").substr(0, shape.size());
  if (!model.axes && axes.empty()) {
    throw file_error(model.path,
                     fmt::format("it is not clear how an array of {} lies on this grid; give axes, slowest "
                                 "first, as in axes: {}",
                                 shape_text(shape), example));
  }
  const auto is_one_axis = [&](char c) {
    return c >= 'x' && c <= 'z' && std::count(axes.begin(), axes.end(), c) == 1;
  };
  if (axes.size() == shape.size() && std::all_of(axes.begin(), axes.end(), is_one_axis)) return;
  throw file_error(
      model.path,
      fmt::format("axes is '{}', but an array of {} needs {} out of x, y and z, none twice, as in "
                  "axes: {}",
                  axes, shape_text(shape), counted(std::ssize(shape), "letter"), example));
}

std::shared_ptr<const Samples> oriented(OpenedArray array, const ModelFile& model, bool is_segy,
                                        const std::array<bool, 3>& grid_extends) {
  const std::string axes = model.axes.value_or(default_axes(array.shape.size(), is_segy, grid_extends));
  check_axes(model, axes, array.shape);
  return std::make_shared<OrientedSamples>(std::move(array), axes);
}

}  // namespace

std::string format_of(const ModelFile& model, const BinaryFile& file) {
  if (model.format) {
    const std::string& format = *model.format;
    if (format == "hdf5" || format == "npy" || format == "raw" || format == "segy") return format;
    throw file_error(model.path, fmt::format("format must be hdf5, npy, raw or segy, not '{}'", format));
  }
  if (holds_at(file, 0, kNpyMagic)) return "npy";
  if (has_hdf5_signature(file)) return "hdf5";
  const std::map<std::string, std::string> by_extension{{".h5", "hdf5"},  {".hdf5", "hdf5"}, {".npy", "npy"},
                                                        {".sgy", "segy"}, {".segy", "segy"}, {".su", "segy"},
                                                        {".raw", "raw"},  {".bin", "raw"},   {".dat", "raw"}};
  const std::string extension = lower_case(file.path().extension().string());
  if (by_extension.contains(extension)) return by_extension.at(extension);
  if (extension == ".nii" || lower_case(file.path().stem().extension().string()) == ".nii")
    throw file_error(
        model.path,
        "NIfTI is read from Python; give the job undula.nifti.read(path) in the place of this file");
  if (extension == ".gz" || extension == ".zip" || extension == ".npz") {
    throw file_error(model.path, "this is an archive; unpack it, and name the array's own file");
  }
  if (model.shape) return "raw";
  if (model.inline_byte || model.crossline_byte) return "segy";
  throw file_error(
      model.path,
      "neither its first bytes nor its name tell its format; set format to hdf5, npy, raw or segy");
}

std::shared_ptr<const Samples> open_model(const ModelFile& model, const std::array<bool, 3>& grid_extends) {
  BinaryFile file(model.path);
  const std::string format = format_of(model, file);
  refuse_foreign_keys(model, format);
  return oriented(open_array(std::move(file), model, format), model, format == "segy", grid_extends);
}

std::shared_ptr<const Samples> open_model(const ModelFile& model, const HeldArray& array,
                                          const std::array<bool, 3>& grid_extends) {
  if (model.format.value_or("npy") != "npy")
    throw file_error(model.path, "an array has no format; remove that");
  refuse_foreign_keys(model, "npy");
  return oriented(open_held_array(array, model), model, false, grid_extends);
}

}  // namespace undula
