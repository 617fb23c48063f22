#include "solvers/physics/maxwell/media/effective_medium.hpp"

#include <algorithm>

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/media/series_mean.hpp"

namespace undula::maxwell {
namespace {

template <class Value, class ValueOf>
std::optional<Value> mix(const Cell& cell, ValueOf&& value_of) {
  double open = 0;
  Value sum = 0;
  Value inverse_sum = 0;
  const auto add = [&](const Substance& substance, double share) {
    const Value value = value_of(substance);
    if (!substance.impenetrable) {
      open += share;
      sum += share * value;
      // Most values are real, and a complex division takes ten times as long.
      inverse_sum += std::imag(value) == 0 ? Value{share / std::real(value)} : share / value;
    }
    return std::real(value) + std::imag(value);
  };
  const double along_normal =
      cell.medium.normal_in_cell(cell.mixture, cell.point, cell.stagger, add)[cell.component];
  if (open == 0) return std::nullopt;
  if (along_normal == 0) return sum / open;
  return 1.0 / (along_normal * inverse_sum / open + (1 - along_normal) * open / sum);
}

double conductivity_per_loss(double frequency) { return 2 * kPi * frequency * kVacuumPermittivity; }

/// One without poles that has a complex permittivity at the frequency, as far as that is stable.
Dielectric frozen(std::complex<double> permittivity, double frequency, double least_permittivity) {
  return {std::max(permittivity.real(), least_permittivity),
          std::max(permittivity.imag(), 0.0) * conductivity_per_loss(frequency)};
}

/// What a cell holds of one substance, or of several that have the same poles.
struct Constituent {
  const std::vector<Pole>* poles = nullptr;
  double share = 0;
  double permittivity = 0;
  double conductivity = 0;

  Dielectric dielectric(const Mixing& mixing) const {
    Dielectric whole{permittivity, conductivity, poles != nullptr ? *poles : std::vector<Pole>{}};
    mixing.damping.apply(whole, mixing.frequency);
    return whole;
  }

  double dispersion_at(double frequency) const {
    return poles == nullptr ? -1 : share * std::abs(Dielectric{0, conductivity, *poles}.at(frequency));
  }
};

/// Makes one of all those that have the same poles.
void merge_alike(std::vector<Constituent>& parts) {
  std::vector<Constituent> merged;
  for (const Constituent& part : parts) {
    const auto known = std::ranges::find(merged, part.poles, &Constituent::poles);
    Constituent& sum = known != merged.end() ? *known : merged.emplace_back(Constituent{part.poles});
    sum.share += part.share;
    sum.permittivity += part.share * part.permittivity;
    sum.conductivity += part.share * part.conductivity;
  }
  for (Constituent& sum : merged)
    sum = {sum.poles, sum.share, sum.permittivity / sum.share, sum.conductivity / sum.share};
  parts = std::move(merged);
}

/// Finds all but one substance, the most dispersive first, with shares that sum to 1. Returns the mean square
/// of the normal along the component.
double find_constituents(const Cell& cell, const Mixing& mixing, const Substance* left_out,
                         std::vector<Constituent>& found) {
  constexpr std::size_t kMostApart = 4;  // A model has a substance for each of its samples.
  double open = 0;
  const auto add = [&](const Substance& substance, double share) {
    const double permittivity = substance.permittivity_along(cell.component);
    if (substance.impenetrable || &substance == left_out || share == 0) return permittivity;
    found.push_back(
        {substance.poles.get(), share, permittivity, substance.conductivity_along(cell.component)});
    open += share;
    return permittivity;
  };
  const Vec3 normal_squared = cell.medium.normal_in_cell(cell.mixture, cell.point, cell.stagger, add);
  for (Constituent& part : found) part.share /= open;
  if (found.size() > kMostApart || !mixing.finds_new_poles) merge_alike(found);
  if (found.size() > 1)
    std::ranges::stable_sort(found, std::greater{},
                             [&](const Constituent& part) { return part.dispersion_at(mixing.frequency); });
  return normal_squared[cell.component];
}

/// Whether a substance with some poles goes on for so far along the component.
bool is_as_thick_as(const Cell& cell, const std::vector<Pole>* poles, double thickness) {
  const auto has_them = [&](int material) {
    return cell.medium.scenario().materials[material].poles.get() == poles;
  };
  return has_them(cell.scene.backdrop()) ||
         std::ranges::any_of(cell.scene.items(), [&](const Scene::Item& item) {
           return has_them(item.solid->material) &&
                  item.bounds.max[cell.component] - item.bounds.min[cell.component] >= thickness;
         });
}

/// H drives an edge from its middle. If that lies inside thick metal, what lies before the metal's face has
/// a stronger H, and so counts for more by the square of their ratio.
void weigh_by_the_skin(const Cell& cell, const Mixing& mixing, std::span<Constituent> parts) {
  constexpr double kLeastMetal = 0.1;
  Constituent& metal = *std::ranges::max_element(parts, {}, &Constituent::share);
  if (metal.poles == nullptr || metal.share <= 0.5 || metal.share > 1 - 1e-9) return;
  const std::complex<double> permittivity =
      Dielectric{metal.permittivity, metal.conductivity, *metal.poles}.at(mixing.frequency);
  if (permittivity.real() >= 0) return;
  const double skin_depth = kSpeedOfLight / (2 * kPi * mixing.frequency * std::sqrt(permittivity).imag());
  const double width = cell.scene.grid()[cell.component].width(cell.point[cell.component], kBetweenNodes);
  if (!is_as_thick_as(cell, metal.poles, std::max(skin_depth, width))) return;
  const double before = 1 - metal.share;
  const double weighted =
      std::min(before * square(1 + (metal.share - 0.5) * width / skin_depth), 1 - kLeastMetal);
  for (Constituent& part : parts) part.share *= weighted / before;
  metal.share = 1 - weighted;
}

/// Adds some parts in parallel. Poles for which there is no room count as they are at the frequency.
void add_parts(Dielectric& sum, std::span<const Constituent> parts, double factor, const Mixing& mixing) {
  constexpr int kForALoad = 1;
  for (const Constituent& part : parts) {
    Dielectric dielectric = part.dielectric(mixing);
    if (std::ssize(sum.poles) + std::ssize(dielectric.poles) + kForALoad > mixing.most_poles)
      dielectric = frozen(dielectric.at(mixing.frequency), mixing.frequency, mixing.least_permittivity);
    sum.add(factor * part.share, dielectric);
  }
}

/// The first constituent as an inclusion in the others, by Maxwell Garnett's rule. That is passive, and it
/// runs from the arithmetic mean to the harmonic one, at every frequency, as the field turns towards the
/// normal. The kernel screens the inclusion's poles, which is exact if the host is one plain dielectric.
std::optional<Dielectric> screened_mean(std::span<const Constituent> parts, double along_normal,
                                        const Mixing& mixing) {
  const Constituent& inclusion = parts.front();
  std::complex<double> host = 0;
  double around = 0;
  for (const Constituent& part : parts.subspan(1)) {
    host += part.share * part.dielectric(mixing).at(mixing.frequency);
    around += part.share;
  }
  const double permittivity = host.real() / around;
  if (!(permittivity >= mixing.least_permittivity * (1 - 1e-9))) return std::nullopt;

  Dielectric mean{0, 0};
  mean.add(inclusion.share, inclusion.dielectric(mixing));
  if (mean.conductivity > 0) mean.poles.push_back({mean.conductivity / kVacuumPermittivity, 0, 1, 0});
  mean.contrast = mean.permittivity - inclusion.share * permittivity;
  mean.permittivity = permittivity;
  mean.conductivity = host.imag() * conductivity_per_loss(mixing.frequency);
  mean.screening = along_normal * around / (permittivity * inclusion.share);
  return mean;
}

/// The same rule for any host. It comes to some of the host in parallel with all the constituents in series.
std::optional<Dielectric> expanded_mean(std::span<const Constituent> parts, double along_normal,
                                        const Mixing& mixing) {
  const double included = parts.front().share;
  const double in_line = 1 - along_normal * (1 - included);
  std::vector<Lamina> laminae;
  for (const Constituent& part : parts)
    laminae.push_back({laminae.empty() ? in_line : along_normal * part.share, part.dielectric(mixing)});
  Dielectric mean{0, 0};
  mean.add(included / in_line, in_series(laminae, mixing.frequency));
  if (std::ssize(mean.poles) >= mixing.most_poles) return std::nullopt;
  if (along_normal < 1) add_parts(mean, parts.subspan(1), (1 - along_normal) / in_line, mixing);
  return mean;
}

}  // namespace

void PoleDamping::apply(Dielectric& dielectric, double frequency) const {
  if (rate == 0) return;
  const double backward = dielectric.permittivity + kBackwardBelow * densest_host;
  bool conducts = false;
  for (Pole& pole : dielectric.poles) {
    const bool dominates = -pole.at({0, -2 * kPi * frequency}).real() > backward;
    conducts = conducts || dominates;
    if (dominates) continue;
    pole.friction += rate * pole.inertia;
    // With this slope the loss below a resonance falls as the cube of the frequency, and spares the band.
    if (pole.stiffness > square(2 * kPi * frequency) * pole.inertia)
      pole.slope += rate * pole.inertia * pole.strength / pole.stiffness;
  }
  if (conducts) dielectric.conductivity += kVacuumPermittivity * rate * backward;
}

std::optional<Dielectric> effective_dielectric(const Cell& cell, const Mixing& mixing) {
  constexpr double kLeastShare = 1e-6;
  double whole = 0;
  for (const Mixture::Part& part : cell.mixture.parts) whole += part.share;
  const double factor = whole > 1 + 1e-12 ? whole : 1;
  std::vector<Constituent> parts;
  const double along_normal = mixing.most_poles > 0 ? find_constituents(cell, mixing, nullptr, parts) : 0;
  if (parts.empty() || parts.front().poles == nullptr) {
    const auto mixed = mix<std::complex<double>>(cell, [&](const Substance& substance) {
      if (!substance.poles && substance.conductivity == 0)
        return std::complex(substance.permittivity_along(cell.component));
      return Dielectric::of(substance, cell.component).at(mixing.frequency);
    });
    return mixed ? std::optional(frozen(factor * *mixed, mixing.frequency, mixing.least_permittivity))
                 : std::nullopt;
  }
  if (mixing.finds_new_poles && along_normal > 1 - 1e-9) weigh_by_the_skin(cell, mixing, parts);
  std::optional<Dielectric> mean;
  if (mixing.screens && along_normal > 0 && parts.size() > 1 && parts.front().share > kLeastShare) {
    const bool plain_host = parts.size() == 2 && parts[1].poles == nullptr && parts[1].conductivity == 0;
    if (!plain_host && mixing.finds_new_poles) mean = expanded_mean(parts, along_normal, mixing);
    if (!mean) mean = screened_mean(parts, along_normal, mixing);
  }
  if (!mean) add_parts(mean.emplace(Dielectric{0, 0}), parts, factor, mixing);
  return mean;
}

Dielectric blended_dielectric(const Cell& cell, const Mixing& mixing, const Substance& metal, double of_metal,
                              double of_host) {
  Dielectric blend{0, 0};
  const Constituent whole{metal.poles.get(), 1, metal.permittivity_along(cell.component),
                          metal.conductivity_along(cell.component)};
  if (of_metal > 0) add_parts(blend, {&whole, 1}, of_metal, mixing);
  std::vector<Constituent> host;
  if (of_host > 0) find_constituents(cell, mixing, &metal, host);
  add_parts(blend, host, of_host, mixing);
  return blend;
}

std::optional<double> effective_permeability(const Cell& cell) {
  return mix<double>(
      cell, [&](const Substance& substance) { return substance.permeability_along(cell.component); });
}

}  // namespace undula::maxwell
