#include "solvers/setup/medium/materials.hpp"

#include <charconv>

#include <fmt/format.h>

#include "solvers/core/scenario/matter.hpp"
#include "solvers/core/text/characters.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/setup/description/range.hpp"
#include "solvers/setup/medium/anisotropy.hpp"
#include "solvers/setup/medium/dispersion.hpp"
#include "solvers/setup/medium/models.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

constexpr double kNepersPerMetreInDbPerCm = 100 / 8.685889638065037;
constexpr double kWaterDensity = 1000;

double same(double value) { return value; }
double inverse(double value) { return 1 / value; }

struct PropertyKey {
  const char* name;
  std::optional<PropertyEntry> MaterialEntry::*given;
  Property property;
  const QuantityKind& kind;
  Range range;
  double (*convert)(double);
};

const auto kProperties = std::to_array<PropertyKey>({
    {"permittivity", &MaterialEntry::permittivity, &Substance::permittivity, kPlainNumber, kPositive, same},
    {"index", &MaterialEntry::index, &Substance::permittivity, kPlainNumber, kPositive, square},
    {"permeability", &MaterialEntry::permeability, &Substance::permeability, kPlainNumber, kPositive, same},
    {"conductivity", &MaterialEntry::conductivity, &Substance::conductivity, kConductivity, kNotNegative,
     same},
    {"vp", &MaterialEntry::vp, &Substance::vp, kSpeed, kPositive, same},
    {"vs", &MaterialEntry::vs, &Substance::vs, kSpeed, kNotNegative, same},
    {"density", &MaterialEntry::density, &Substance::density, kDensity, kPositive, same},
    {"qp",
     &MaterialEntry::qp,
     &Substance::inverse_qp,
     kPlainNumber,
     {kLeastQuality, kInfinity, false, true},
     inverse},
    {"qs",
     &MaterialEntry::qs,
     &Substance::inverse_qs,
     kPlainNumber,
     {kLeastQuality, kInfinity, false, true},
     inverse},
    {"absorption_db_per_cm", &MaterialEntry::absorption_db_per_cm, &Substance::absorption, kPlainNumber,
     kNotNegative, [](double decibels) { return decibels * kNepersPerMetreInDbPerCm; }},
    {"epsilon", &MaterialEntry::epsilon, &Substance::epsilon, kPlainNumber, kThomsenRange, same},
    {"delta", &MaterialEntry::delta, &Substance::delta, kPlainNumber, kThomsenRange, same},
    {"gamma", &MaterialEntry::gamma, &Substance::gamma, kPlainNumber, kThomsenRange, same},
    {"tilt", &MaterialEntry::tilt, &Substance::tilt, kDegrees, kAngleRange, same},
    {"azimuth", &MaterialEntry::azimuth, &Substance::azimuth, kDegrees, kAngleRange, same},
    {"b_over_a", &MaterialEntry::b_over_a, &Substance::nonlinearity, kPlainNumber, kBOverARange,
     [](double ratio) { return 1 + ratio / 2; }},
});

/// Reports keys that contradict each other or are missing, and returns whether there are none.
bool check_keys(const Cursor& at, const MaterialEntry& given, const PhysicsDescriptor& physics,
                bool needs_density) {
  bool good = true;
  const auto refuse_if = [&](bool wrong, const char* key, const std::string& message) {
    if (wrong) at[key].error(message);
    good = good && !wrong;
  };
  const bool fluid = given.vs && given.vs->path.empty() && given.vs->value == 0;
  refuse_if(given.index && given.permittivity, "index", "give 'permittivity' or 'index', not both");
  refuse_if(given.index && given.permeability && !given.permeability->path.empty(), "index",
            "with a permeability from a file, give 'permittivity' instead of 'index'");
  refuse_if(given.qp && given.absorption_db_per_cm, "qp", "give 'qp' or 'absorption_db_per_cm', not both");
  refuse_if(given.absorption_power && !given.absorption_db_per_cm, "absorption_power",
            "it has no effect without 'absorption_db_per_cm'; add that");
  refuse_if(given.reference_frequency && !given.qp && !given.qs && !given.absorption_db_per_cm &&
                !given.loss_tangent,
            "reference_frequency",
            fmt::format("it has no effect in a material without loss; add '{}', or remove it",
                        physics.is_electromagnetic() ? "loss_tangent" : "qp"));
  const auto is_one_number = [](const std::optional<PropertyEntry>& property) {
    return !property || (property->path.empty() && !property->by_axis);
  };
  refuse_if(given.loss_tangent &&
                (given.poles || !is_one_number(given.permittivity) || !is_one_number(given.index)),
            "loss_tangent", "loss_tangent: it needs a permittivity that is one number, and no poles");
  if (physics.is_electromagnetic() || !at.given()) return good;
  good = check_anisotropy_keys(at, given, physics) && good;
  refuse_if(!given.vp && !given.stiffness, "vp", "'vp' is missing; add it, as a speed such as 1500 m/s");
  refuse_if(!given.vs && !given.stiffness && physics.bears_shear(), "vs",
            "'vs' is missing; add it, as a speed, or 0 for a fluid");
  refuse_if(!given.density && needs_density, "density", "'density' is missing; add it, as in 2.2 g/cm^3");
  refuse_if(physics.bears_shear() && given.qp.has_value() != given.qs.has_value() && !(fluid && given.qp),
            given.qp ? "qp" : "qs", "a solid needs both 'qp' and 'qs'; add the other, with .inf for no loss");
  return good;
}

/// Reports values that were surely meant in another unit.
bool check_sizes(const Cursor& at, const MaterialEntry& given, const Substance& least,
                 const Substance& most) {
  const auto too_slow = [&](const char* key, const PropertyEntry& property, double speed) {
    at[key].error(fmt::format("{}: {:.4g} m/s is slower than any sound; is it in km/s? Then write {}", key,
                              speed,
                              property.path.empty() ? fmt::format("{:.4g} km/s", speed) : "'unit: km/s'"));
    return false;
  };
  if (given.density && most.density < kDensestGas && least.vp > 1400) {
    at["density"].warn(fmt::format(
        "a density of {:.4g} kg/m^3 is that of a gas; if it is in g/cm^3, write that unit", most.density));
  }
  if (most.vp > kFastestSpeed) {
    at["vp"].error(
        fmt::format("vp: {} is faster than any sound; check its unit", with_prefix(most.vp, "m/s")));
    return false;
  }
  if (given.vp && least.vp < kSlowestSpeed) return too_slow("vp", *given.vp, least.vp);
  if (given.vs && most.vs > 0 && most.vs < kSlowestSpeed && !given.vs->path.empty())
    return too_slow("vs", *given.vs, most.vs);
  // Soft tissue really has shear waves this slow, but its density and its sound are water's.
  if (given.vs && most.vs > 0 && most.vs < kSlowestSpeed && least.vp > 2000)
    return too_slow("vs", *given.vs, most.vs);
  return true;
}

}  // namespace

Property property_of_key(std::string_view key) {
  const auto* const found = std::ranges::find(kProperties, key, &PropertyKey::name);
  return found != kProperties.end() ? found->property : nullptr;
}

Palette::Palette(Draft& draft) : draft_(draft), needs_density_(draft.scenario.physics->bears_shear()) {
  if (draft.scenario.physics->is_electromagnetic()) {
    built_["vacuum"].name = "vacuum";
    built_["pec"].name = "pec";
    built_["pec"].impenetrable = true;
  }
  for (std::size_t n = 0; n < draft.description.materials.size(); ++n) {
    const auto& [name, given] = draft.description.materials[n];
    if (built_.contains(name))
      draft.root["materials"][n].error(
          fmt::format("'{}' is built in; give this material another name", name));
    entry_of_[name] = n;
    needs_density_ = needs_density_ || given.density;
  }
  // A mechanical job may have a vacuum of its own making.
  if (!entry_of_.contains("vacuum")) built_["vacuum"].name = "vacuum";
  for (const auto& each : entry_of_) names_.push_back(each.first);
  for (const auto& each : built_) {
    if (!entry_of_.contains(each.first)) names_.push_back(each.first);
  }
  for (const std::string& name : names_) spellings_[folded(name)].push_back(name);
}

bool Palette::respell(const Cursor& at, std::string& name) {
  // Each suggestion looks at every name, and only so many errors are shown.
  constexpr int kMostSuggestions = 100;
  if (built_.contains(name) || entry_of_.contains(name)) return true;
  const auto alike = spellings_.find(folded(name));
  if (alike != spellings_.end() && alike->second.size() == 1) {
    name = alike->second.front();
    return true;
  }
  all_known = false;
  if (!at.given()) return false;
  if (alike != spellings_.end()) {
    at.error("material " + ambiguous_case(name, alike->second[0], alike->second[1]));
  } else {
    const bool suggests = !names_.empty() && ++suggestions_ <= kMostSuggestions;
    at.error(fmt::format("material '{}' is not under 'materials'; {}", name,
                         suggests ? suggestion(name, names_) : "add it there"));
  }
  return false;
}

const Material& Palette::material_named(const std::string& name) {
  if (const auto known = built_.find(name); known != built_.end()) return known->second;
  const std::size_t entry = entry_of_.at(name);
  Material material =
      build(draft_.root["materials"][entry], draft_.description.materials[entry].second, true);
  material.name = name;
  return built_[name] = std::move(material);
}

bool Palette::has_plain_values(const std::string& name) {
  // Asked before it is built, since labels may name each other in a ring or a long chain.
  const auto entry = entry_of_.find(name);
  if (entry != entry_of_.end()) {
    const MaterialEntry& given = draft_.description.materials[entry->second].second;
    if (given.labels || given.loss_tangent || given.sheet_resistance) return false;
  }
  const Material& material = material_named(name);
  return !material.varies() && !material.impenetrable;
}

int Palette::use(const Cursor& at, std::string& name) {
  if (!respell(at, name)) return 0;
  std::vector<Material>& in_use = draft_.scenario.materials;
  const auto [known, fresh] = index_of_.emplace(name, static_cast<int>(in_use.size()));
  if (fresh) in_use.push_back(material_named(name));
  return known->second;
}

void Palette::check_unused() {
  const bool used_are_known = all_known;
  for (const auto& [name, entry] : entry_of_) {
    if (built_.contains(name)) continue;
    const Cursor at = draft_.root["materials"][entry];
    build(at, draft_.description.materials[entry].second, false);
    if (at.overridden())
      at.warn(fmt::format("nothing is made of '{}', so this has no effect; check its name", name));
  }
  all_known = used_are_known;
}

Material Palette::build(const Cursor& at, MaterialEntry& given, bool read_files) {
  Material material;
  const auto is_given = [&](const PropertyKey& key) { return (given.*key.given).has_value(); };
  const bool has_values = std::any_of(kProperties.begin(), kProperties.end(), is_given) || given.poles ||
                          given.reference_frequency || given.absorption_power || given.loss_tangent ||
                          given.stiffness;
  if (given.sheet_resistance && (has_values || given.labels || given.library || given.thickness))
    at["sheet_resistance"].error("sheet_resistance: it is all that a sheet needs; remove the other keys");
  if (given.library) {
    if (has_values || given.labels)
      at["library"].error(
          "a material from the library takes all its properties from there; remove its other keys");
    const LibraryEntry* entry = find_in_library(draft_, at["library"], *given.library);
    if (entry != nullptr) static_cast<Substance&>(material) = substance_of(at, *entry);
    if (entry != nullptr) material.valid_band = entry->band;
    all_known = all_known && entry != nullptr;
    return material;
  }
  if (given.labels) {
    if (has_values) {
      at["labels"].error(
          "a labelled material takes its properties from the materials that it names; remove its other keys");
    }
    if (read_files) build_labelled(at["labels"], *given.labels, material);
    return material;
  }

  bool good = check_keys(at, given, *draft_.scenario.physics, needs_density_) && at.given();
  material.density = kWaterDensity;
  material.absorption_power = given.absorption_power.value_or(1);
  material.reference_frequency = given.reference_frequency.value_or(0);
  if (at.given()) add_dispersion(at, given, material);
  good = good && at["poles"].usable();
  if (good && given.stiffness) good = add_stiffness(at, given, material);
  Substance least = material;
  Substance most = material;
  for (const PropertyKey& key : kProperties) {
    std::optional<PropertyEntry>& property = given.*key.given;
    if (!property || !at[key.name].given()) continue;
    // The index is the root of permittivity times permeability.
    const double divisor =
        key.given == &MaterialEntry::index && given.permeability ? given.permeability->value : 1;
    if (property->path.empty()) {
      least.*key.property = most.*key.property = material.*key.property =
                                                     key.convert(property->value) / divisor;
      continue;
    }
    const auto checked =
        read_files ? open_property(draft_, at[key.name], *property, key.kind, key.range, key.convert, divisor,
                                   key.property == &Substance::density ? kDensestGas : 0)
                   : std::nullopt;
    good = good && checked;
    if (!checked) continue;
    material.gridded.emplace_back(key.property, checked->model);
    least.*key.property = checked->least;
    most.*key.property = checked->most;
    if (key.property == &Substance::vs) material.slowest_shear = checked->least_above_threshold;
    if (key.property == &Substance::density) material.lightest_beside_gas = checked->least_above_threshold;
  }
  if (material.varies()) material.kinds = {{0, least}, {1, most}};
  good = good && check_sizes(at, given, least, most) &&
         (!given.vs || check_shear_speed(draft_, at["vs"], material)) &&
         check_anisotropy(draft_, at, material);
  all_known = all_known && good;
  return material;
}

void Palette::build_labelled(const Cursor& at, LabelsEntry& given, Material& material) {
  bool good = at.given();
  for (std::size_t n = 0; n < given.materials.size(); ++n) {
    auto& [digits, name] = given.materials[n];
    digits = plain_text(digits);
    const Cursor entry = at["materials"][n];
    const bool known = respell(entry, name);
    Index label = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), label);
    if (read.ec != std::errc() || read.ptr != digits.data() + digits.size() ||
        material.kinds.contains(label)) {
      entry.error(fmt::format("'{}' is not a label; write each whole number once", digits));
    } else if (known && !has_plain_values(name)) {
      entry.error(fmt::format(
          "a label cannot stand for '{}'; name a material of plain values (for metal, a high conductivity)",
          name));
    } else if (known) {
      material.kinds[label] = material_named(name);
    }
    good = good && entry.given();
  }
  if (good) material.labels = open_labels(draft_, at, given, material.kinds);
  all_known = all_known && material.labels;
}

}  // namespace undula
