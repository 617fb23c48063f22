#include "solvers/setup/medium/models.hpp"

#include <mutex>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "solvers/backends/device_array.hpp"
#include "solvers/core/checksum.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/share_out.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/units.hpp"
#include "solvers/geometry/models/model_part.hpp"
#include "solvers/setup/description/range.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

/// Visits this rank's share of the blocks of a model.
template <class Visit>
void for_each_block(const Model& model, const Communicator& communicator, Visit&& visit) {
  const std::vector<Box> blocks = blocks_of({{}, model.samples->shape()});
  for (std::size_t n = communicator.rank(); n < blocks.size(); n += communicator.size()) visit(blocks[n]);
}

/// Returns this rank's term of the values' checksum, whose sum is the same on any number of ranks.
template <class Visit>
std::uint32_t read_blocks(const Model& model, const Communicator& communicator, Visit&& visit) {
  std::uint32_t term = 0;
  for_each_block(model, communicator, [&](const Box& block) {
    std::vector<double> values(block.size());
    model.samples->read(block, values);
    visit(block, values);
    term += extend_checksum(extend_checksum(0, block.high), values);
  });
  return term;
}

std::uint32_t checksum_of(const DeviceArray& array) {
  return static_cast<std::uint32_t>(array.reduce(Fingerprint{InRows(array.numbers().size), array.numbers()}));
}

std::string place_of(const Model& model, const Index3& sample) {
  return fmt::format("sample (x {}, y {}, z {}), at {}", sample[0], sample[1], sample[2],
                     position_text(ModelPart::position_of(model, sample)));
}

std::string fault_of(double value, const Range& range) {
  if (range.holds(value)) return fmt::format("that is too {} to compute with", range.excess_of(value));
  return fmt::format("every value must be {}{}", range.allows_infinity ? "" : "finite and ", describe(range));
}

bool looks_transposed(const Index3& shape, const Grid& grid) {
  std::vector<Index> samples;
  std::vector<Index> nodes;
  for (int a = 0; a < 3; ++a) {
    if (grid[a].collapsed()) continue;
    samples.push_back(shape[a]);
    nodes.push_back(grid[a].cells + 1);
  }
  return samples != nodes && std::equal(samples.begin(), samples.end(), nodes.rbegin());
}

/// Where a model lies that its config does not place. Throws InputError if its headers and the grid disagree
/// in a way that either could be the cause of.
Region region_by_headers(const Samples& samples, const Grid& grid, const std::string& path) {
  const std::optional<Region> stated = samples.stated_region();
  Region region = grid.region();
  if (!stated) return region;
  std::array<bool, 3> differs{};
  bool covers = true;
  for (int a = 0; a < 3; ++a) {
    if (samples.shape()[a] == 1 || grid[a].collapsed()) continue;
    const double length = stated->max[a] - stated->min[a];
    const double slack = 1.01 * length / static_cast<double>(samples.shape()[a] - 1);
    differs[a] = std::abs(length - (grid[a].max - grid[a].min)) > slack;
    if (!differs[a]) continue;
    covers = covers && stated->min[a] <= grid[a].min + slack && stated->max[a] >= grid[a].max - slack;
    region.min[a] = stated->min[a];
    region.max[a] = stated->max[a];
  }
  // If only the depth differs, the sample interval is as likely to be junk.
  if (covers && (differs[0] || differs[1] || !differs[2])) return region;
  throw InputError(
      fmt::format("by its headers {} reaches from {} to {}, which is not the grid's extent; say where it "
                  "lies, with 'min' and 'max'",
                  path, position_text(stated->min), position_text(stated->max)));
}

/// Opens a file and lays it over space; `scan` may throw InputError.
std::optional<Model> open_and_scan(const Draft& draft, const Cursor& at, ModelEntry& given,
                                   const std::function<std::uint32_t(const Model&)>& scan,
                                   bool may_vary_in_z = true) {
  if (!draft.extent_known) return std::nullopt;
  const Grid& grid = draft.scenario.grid;
  Model model{nullptr, {given.min.value_or(grid.region().min), given.max.value_or(grid.region().max)}};
  if (!is_ordered(at, model.region)) return std::nullopt;
  const bool axes_named = given.axes.has_value();
  std::uint32_t term = 0;
  const bool read = read_part_of_file(draft, at["file"], given.path, [&] {
    const Region region = model.region;
    model = draft.files.open_model(
        given, {!grid[0].collapsed(), !grid[1].collapsed(), may_vary_in_z && !grid[2].collapsed()});
    model.region = region;
    if (!given.min && !given.max && draft.scenario.numerics_version > 1)
      model.region = region_by_headers(*model.samples, grid, given.path);
    for (int a = 0; a < 3; ++a) {
      const Index samples = model.samples->shape()[a];
      if (samples > 1 && model.region.min[a] == model.region.max[a]) {
        throw InputError(
            fmt::format("{} has {} samples in {}, but no extent there; give it a 'min' and a 'max' of its "
                        "own, or check 'axes'",
                        given.path, samples, kAxisNames[a]));
      }
      if (samples > 1 && (model.region.max[a] < grid[a].min || model.region.min[a] > grid[a].max)) {
        throw InputError(fmt::format("{} lies outside the grid in {}; check its 'min' and 'max'", given.path,
                                     kAxisNames[a]));
      }
      if (samples > 2 && !grid[a].collapsed() && draft.grid_known &&
          model.region.max[a] - model.region.min[a] < grid[a].spacing()) {
        throw InputError(fmt::format("{} lies within one cell in {}; check the units of its 'min' and 'max'",
                                     given.path, kAxisNames[a]));
      }
    }
    term = scan(model);
    // Several datasets of one file add to one checksum.
    return term * (2 * extend_checksum(0, given.dataset.value_or("")) + 1);
  });
  if (!read) return std::nullopt;
  model.identity += std::to_string(static_cast<std::uint64_t>(draft.communicator.sum(term)));
  if (draft.grid_known && !axes_named && looks_transposed(model.samples->shape(), grid)) {
    at["file"].warn(
        "this array would match the grid's nodes if its axes were reversed; transpose it, or give 'axes'");
  }
  return model;
}

/// What a file's values are multiplied by; or nothing, after an error.
std::optional<double> scale_of(const Cursor& at, const PropertyEntry& given, const QuantityKind& kind) {
  try {
    if (!given.unit) return 1;
    return &kind == &kDegrees ? parse_degrees("1 " + *given.unit) : parse_quantity("1 " + *given.unit, kind);
  } catch (const QuantityError& error) {
    at["unit"].error(std::string("unit: ") + error.what());
    return std::nullopt;
  }
}

void require_positive_bulk(const Substance& substance, const std::function<std::string()>& where) {
  const double vp = substance.vp;
  const double vs = substance.vs;
  if (4 * square(vs) < 3 * square(vp)) return;
  throw InputError(
      fmt::format("vs: {:.5g} m/s is too large for a vp of {:.5g} m/s{}; it must be under 0.866 of vp, so "
                  "check their order and units",
                  vs, vp, where()));
}

/// Whether that is plain without the host's looking at each sample.
bool has_positive_bulk(const Material& material) {
  constexpr double kSafeRatio = 0.866;
  if (!material.varies()) return false;
  if (material.kinds.at(1).vs < kSafeRatio * material.kinds.at(0).vp) return true;
  const Model* vp = material.model_of(&Substance::vp);
  const Model* vs = material.model_of(&Substance::vs);
  if (vp == nullptr || vs == nullptr || vp->region != vs->region ||
      vp->samples->shape() != vs->samples->shape() || vp->samples->axes() != vs->samples->axes())
    return false;
  const DeviceArray* p = vp->samples->on_device();
  const DeviceArray* s = vs->samples->on_device();
  return p != nullptr && s != nullptr && p->lies_with(*s->keeper()) &&
         s->reduce(Greatest{InRows(s->numbers().size), s->numbers(), vs->scale / vp->scale, 1, 0,
                            p->numbers()}) < kSafeRatio;
}

}  // namespace

std::optional<CheckedModel> open_property(const Draft& draft, const Cursor& at, PropertyEntry& given,
                                          const QuantityKind& kind, const Range& range,
                                          double (*convert)(double), double divisor, double threshold) {
  const std::optional<double> unit = scale_of(at, given, kind);
  if (!unit) return std::nullopt;
  const double scale = *unit;

  // Negated, so that one maximum over the ranks serves all three.
  std::array<double, 3> extremes{-kInfinity, -kInfinity, -kInfinity};
  std::mutex mutex;
  const auto is_allowed = [&](double value) {
    return range.holds(value) && range.excess_of(value) == nullptr;
  };
  const auto scan = [&](const Model& opened, const Box& part, const double* next) {
    std::array<double, 3> own{-kInfinity, -kInfinity, -kInfinity};
    for_each_point(part, [&](const Index3& sample) {
      const double stored = *next++;
      const double value = scale * stored;
      if (!is_allowed(value)) {
        throw InputError(fmt::format(
            "{} holds {} at {}; {} (if it looks like noise, check the type, byte order and shape)",
            given.path, stored, place_of(opened, sample), fault_of(value, range)));
      }
      own = {std::max(own[0], -value), std::max(own[1], value),
             value > threshold ? std::max(own[2], -value) : own[2]};
    });
    const std::lock_guard lock(mutex);
    for (std::size_t n = 0; n < own.size(); ++n) extremes[n] = std::max(extremes[n], own[n]);
  };
  std::optional<Model> model = open_and_scan(draft, at, given, [&](const Model& opened) {
    // The host reads such an array only to say where it is wrong.
    if (const DeviceArray* array = opened.samples->on_device(); array != nullptr && !array->has_nan()) {
      const double least = array->least(scale);
      const double most = array->greatest(scale);
      if (is_allowed(least) && is_allowed(most)) {
        extremes = {-least, most, -std::fmin(array->least(scale, threshold), kInfinity)};
        return draft.communicator.is_root() ? checksum_of(*array) : 0;
      }
    }
    return read_blocks(opened, draft.communicator, [&](const Box& block, const std::vector<double>& values) {
      share_out_parts(block,
                      [&](const Box& part) { scan(opened, part, &values[place_in(block, part.low)]); });
    });
  });
  if (!model) return std::nullopt;
  draft.communicator.max(extremes);
  model->scale = scale;
  model->convert = convert;
  model->divisor = divisor;
  const std::array ends{convert(-extremes[0]) / divisor, convert(extremes[1]) / divisor};
  return CheckedModel{*model, std::min(ends[0], ends[1]), std::max(ends[0], ends[1]), -extremes[2]};
}

std::optional<Terrain> open_terrain(const Draft& draft, const Cursor& at, PropertyEntry& given) {
  Terrain terrain;
  const std::optional<double> scale = scale_of(at, given, kLength);
  const auto read = [&](const Model& opened) {
    const Index3 shape = opened.samples->shape();
    if (shape[2] > 1)
      throw InputError(
          fmt::format("{} varies in z; a terrain's heights lie along x and y, so give 'axes'", given.path));
    terrain = {opened.region, {shape[0], shape[1]}, std::vector<double>(shape[0] * shape[1])};
    opened.samples->read({{}, shape}, terrain.heights);
    for (double& height : terrain.heights) {
      // Elevation models mark their gaps with the least number that they can hold.
      if (!(std::abs(height) < Range::kLargest) || height == -32768 || height == -9999)
        throw InputError(
            fmt::format("{} holds {} at {}; fill its gaps", given.path, height,
                        place_of(opened, point_in({{}, shape}, &height - terrain.heights.data()))));
      height *= *scale;
    }
    return draft.communicator.is_root() ? extend_checksum(0, terrain.heights) : 0;
  };
  if (!scale || !open_and_scan(draft, at, given, read, false)) return std::nullopt;
  return terrain;
}

std::optional<Model> open_labels(const Draft& draft, const Cursor& at, LabelsEntry& given,
                                 std::map<Index, Substance>& known) {
  std::set<Index> seen;
  std::optional<Model> model = open_and_scan(draft, at, given, [&](const Model& opened) {
    double previous = std::nan("");
    return read_blocks(opened, draft.communicator, [&](const Box& block, const std::vector<double>& labels) {
      for (const double& label : labels) {
        if (std::exchange(previous, label) == label) continue;
        if (!(std::abs(label) < 1e15) || label != std::floor(label) ||
            !known.contains(static_cast<Index>(label)))
          throw InputError(fmt::format("{} holds the label {} at {}; give it a material under 'materials'",
                                       given.path, label,
                                       place_of(opened, point_in(block, &label - labels.data()))));
        seen.insert(static_cast<Index>(label));
      }
    });
  });
  if (!model) return model;
  std::vector<double> held;
  for (const auto& entry : known) held.push_back(seen.contains(entry.first) ? 1 : 0);
  draft.communicator.max(held);
  auto entry = known.begin();
  for (const double anywhere : held) entry = anywhere > 0 ? std::next(entry) : known.erase(entry);
  return model;
}

bool check_samples(
    const Draft& draft, const Cursor& at, const Material& material, const std::vector<Property>& properties,
    const std::function<void(const Substance&, const std::function<std::string()>& where)>& check) {
  std::vector<std::pair<Property, Model>> models;
  std::ranges::copy_if(material.gridded, std::back_inserter(models),
                       [&](const auto& entry) { return std::ranges::count(properties, entry.first) > 0; });
  // Models are straight between their samples, so those are the places to look.
  const auto check_samples_of = [&](const Model& lattice) {
    for_each_block(lattice, draft.communicator, [&](const Box& block) {
      const Region region{
          ModelPart::position_of(lattice, block.low),
          ModelPart::position_of(lattice, {block.high[0] - 1, block.high[1] - 1, block.high[2] - 1})};
      std::vector<ModelPart> parts;
      for (const auto& entry : models) parts.emplace_back(entry.second, region, true);
      share_out_parts(block, [&](const Box& samples) {
        Substance substance = material;
        for_each_point(samples, [&](const Index3& sample) {
          const Vec3 position = ModelPart::position_of(lattice, sample);
          for (std::size_t n = 0; n < parts.size(); ++n) substance.*models[n].first = parts[n].at(position);
          check(substance, [&] { return " at " + position_text(position); });
        });
      });
    });
  };
  try {
    draft.communicator.agree([&] {
      if (models.empty()) check(material, [] { return ""; });
      std::set<Index3> shapes;
      for (const auto& entry : models) {
        if (shapes.insert(entry.second.samples->shape()).second) check_samples_of(entry.second);
      }
    });
    return true;
  } catch (const InputError& error) {
    at.error(error.what());
    return false;
  }
}

bool check_shear_speed(const Draft& draft, const Cursor& at, const Material& material) {
  return has_positive_bulk(material) ||
         check_samples(draft, at, material, {&Substance::vp, &Substance::vs}, require_positive_bulk);
}

}  // namespace undula
