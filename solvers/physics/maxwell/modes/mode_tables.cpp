#include "solvers/physics/maxwell/modes/mode_tables.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/share_out.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/geometry/material_map.hpp"
#include "solvers/physics/maxwell/modes/bend.hpp"
#include "solvers/physics/maxwell/modes/guided_modes.hpp"
#include "solvers/physics/maxwell/modes/section_nodes.hpp"

namespace undula::maxwell {
namespace {

/// All six components of a mode, numbered from the plane as in CrossSection, and what follows from them.
class WholeMode {
 public:
  WholeMode(const ModeInSection& found, double frequency)
      : found_(found), nodes_(found.section), frequency_(frequency) {}

  /// As the section's own coordinates have it.
  std::complex<double> at(int component, bool magnetic, const SectionNode& node) const {
    const Mode& mode = found_.mode;
    const Index place = nodes_.place_of(node);
    if (component < 2)
      return magnetic ? (component == 0 ? -1.0 : 1.0) * mode.magnetic[1 - component][place]
                      : mode.electric[component][place];
    const std::complex<double> turn =
        std::complex(0.0, 2 * kPi * frequency_) * found_.metric.of_material(2, magnetic, node);
    if (magnetic) return curl_in_cell(nodes_, mode, node) / (turn * kVacuumPermeability);
    if (nodes_.is_metal(node)) return 0;
    return -current_along_guide(nodes_, mode, node) /
           (turn * kVacuumPermittivity * nodes_.at(node).dielectric[2]->at(frequency_) *
            area(2, false, node));
  }

  /// The true field at a node, as the mean of the points around it.
  std::complex<double> at_node(int component, bool magnetic, const SectionNode& node) const {
    const auto stagger = Metric::stagger_in_section(component, magnetic);
    std::complex<double> sum = 0;
    double count = 0;
    for_each_point({{}, {1 + stagger[0], 1 + stagger[1], 1}}, [&](const Index3& back) {
      std::optional<SectionNode> point = node;
      for (const int n : {0, 1}) {
        if (!point || found_.section.lines[n].nodes == 1) continue;
        point = nodes_.next_to(*point, n, -back[n]);
        if (point && stagger[n] == kBetweenNodes && !nodes_.next_to(*point, n, 1)) point.reset();
      }
      if (!point) return;
      sum += at(component, magnetic, *point) / found_.metric.scale(component, *point, stagger);
      ++count;
    });
    return sum / count;
  }

  /// Light's speed times the energy in a metre of the guide, over its one watt.
  double group_index() const {
    constexpr double kStep = 1e-4;
    std::complex<double> energy = 0;
    nodes_.for_each([&](const SectionNode& node) {
      for (int c = 0; c < 3; ++c) {
        const std::optional<Dielectric>& dielectric = nodes_.at(node).dielectric[c];
        const auto beside = [&](double factor) { return factor * dielectric->at(factor * frequency_); };
        const std::complex<double> permittivity =
            dielectric ? (beside(1 + kStep) - beside(1 - kStep)) / (2 * kStep) : 0;
        for (const bool magnetic : {false, true}) {
          const std::complex<double> material = magnetic
                                                    ? kVacuumPermeability * nodes_.at(node).permeability[c]
                                                    : kVacuumPermittivity * permittivity;
          // Without a conjugate, the components along the guide square to negative numbers.
          energy += (c < 2 ? 0.25 : -0.25) * material * found_.metric.of_material(c, magnetic, node) *
                    area(c, magnetic, node) * std::pow(at(c, magnetic, node), 2);
        }
      }
    });
    return kSpeedOfLight * energy.real();
  }

 private:
  double area(int component, bool magnetic, const SectionNode& node) const {
    const auto stagger = Metric::stagger_in_section(component, magnetic);
    return nodes_.width(node, 0, stagger[0]) * nodes_.width(node, 1, stagger[1]);
  }

  const ModeInSection& found_;
  SectionNodes nodes_;
  double frequency_;
};

ModeTable::Entry entry_of(const std::optional<ModeInSection>& found, const ModeRequest& request,
                          double frequency) {
  const double none = std::nan("");
  if (!found) return {none, none, none, none, none};
  const Mode& mode = found->mode;
  const WholeMode whole(*found, frequency);
  // Less than this is the eigensolver's rounding.
  constexpr double kLeastLoss = 1e-12;
  const double lost = mode.half_cell_phase.imag() > kLeastLoss * mode.half_cell_phase.real()
                          ? mode.half_cell_phase.imag()
                          : 0;
  ModeTable::Entry entry{
      mode.index, whole.group_index(), 20 / std::log(10.0) * 2 * lost / found->section.spacing,
      te_fraction(found->section, request.axis, mode), mode.impedance > 0 ? mode.impedance : none};
  for_each_point(request.nodes, [&](const Index3& point) {
    SectionNode node{};
    for (const int n : {0, 1})
      node[n] = point[(request.axis + 1 + n) % 3] - request.nodes.low[(request.axis + 1 + n) % 3] +
                found->origin[n];
    for (int n = 0; n < 6; ++n)
      entry.fields[n / 3 * 3 + (request.axis + 1 + n) % 3].push_back(whole.at_node(n % 3, n >= 3, node));
  });
  return entry;
}

/// Those of some modes that carry on the ones before. One that has no successor keeps its last shape.
std::vector<std::optional<Mode>> carried_on(std::vector<Mode>& shapes, std::vector<Mode> found) {
  constexpr double kLeastLikeness = 0.5;
  std::vector<std::optional<Mode>> next(shapes.size());
  for (std::size_t n = 0; n < shapes.size(); ++n) {
    const auto alike = [&](const Mode& other) { return std::abs(likeness(shapes[n], other)); };
    const auto best = std::ranges::max_element(found, {}, alike);
    if (best == found.end() || alike(*best) < kLeastLikeness) continue;
    next[n] = shapes[n] = *best;
    found.erase(best);
  }
  return next;
}

}  // namespace

ModeTable mode_table(const Scenario& scenario, const ModeRequest& request) {
  constexpr double kShareOfAPeriod = 1e-6;
  const std::vector<double>& frequencies = request.frequencies;
  std::vector<Index> falling(frequencies.size());
  std::iota(falling.begin(), falling.end(), 0);
  std::ranges::sort(falling, std::greater{}, [&](Index n) { return frequencies[n]; });
  CrossSection section(scenario, request.axis, request.nodes);
  section.time_step = kShareOfAPeriod / frequencies[falling.front()];
  section.spacing = kSpeedOfLight * section.time_step;

  const std::optional<OpenLine> open_line = OpenLine::across(section);
  std::vector<std::vector<Mode>> found(frequencies.size());
  share_out(std::ssize(found), [&](Index n) {
    found[n] =
        guided_modes(section, open_line, frequencies[n], request.count + (n == falling.front() ? 0 : 1));
  });
  std::vector<Mode> shapes = found[falling.front()];
  if (shapes.empty())
    throw InputError(fmt::format(
        "there is no guided mode here at {}; check that the plane cuts across the guide with room around it, "
        "and that the frequency lies above the mode's cut-off",
        with_prefix(frequencies[falling.front()], "Hz")));

  ModeTable table{
      "", request.axis, request.bend_radius, {}, frequencies, names_of(section, request.axis, shapes), {},
      {}};
  const Index count = std::ssize(shapes);
  const int lines = lines_in(section);
  std::vector<std::vector<std::optional<Mode>>> modes(frequencies.size());
  for (const Index n : falling) modes[n] = carried_on(shapes, std::move(found[n]));
  table.entries.assign(frequencies.size(), std::vector<ModeTable::Entry>(count));
  share_out(std::ssize(modes) * count, [&](Index n) {
    const std::optional<Mode>& straight = modes[n / count][n % count];
    std::optional<ModeInSection> mode;
    if (straight)
      mode = request.bend_radius
                 ? bent_mode(section, {(request.bend_axis + 2 - request.axis) % 3, *request.bend_radius},
                             frequencies[n / count], *straight)
                 : ModeInSection{section, {}, {}, *straight};
    if (mode && n % count >= lines) mode->mode.impedance = 0;
    table.entries[n / count][n % count] = entry_of(mode, request, frequencies[n / count]);
  });
  for (int a = 0; a < 3; ++a) {
    for (Index node = request.nodes.low[a]; node < request.nodes.high[a]; ++node)
      table.coordinates[a].push_back(scenario.grid[a].position(node, kOnNode));
  }
  table.materials = MaterialMap(scenario, table.coordinates, scenario.grid.finest_spacing() / 4).material;
  return table;
}

}  // namespace undula::maxwell
