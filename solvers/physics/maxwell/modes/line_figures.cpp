#include "solvers/physics/maxwell/modes/line_figures.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/modes/section_nodes.hpp"

namespace undula::maxwell {
namespace {

/// In a metre of the guide, by the three components of H that belong to a node.
std::complex<double> twice_lost_in_skins(const SectionNodes& nodes, const Mode& mode, const SectionNode& node,
                                         double frequency) {
  const double reactance = 2 * kPi * frequency * kVacuumPermeability;
  std::complex<double> lost = 0;
  for (int n = 0; n < 3; ++n) {
    const std::vector<Pole>& skin = nodes.at(node).skin[n];
    if (skin.empty()) continue;
    const std::complex<double> field =
        n < 2 ? mode.magnetic[1 - n][nodes.place_of(node)] : curl_in_cell(nodes, mode, node) / reactance;
    lost += std::complex(0.0, -reactance) * Permeability{0, skin}.at(frequency, 0) * std::norm(field) *
            nodes.width(node, 0, n == 0 ? kOnNode : kBetweenNodes) *
            nodes.width(node, 1, n == 1 ? kOnNode : kBetweenNodes);
  }
  return lost;
}

/// Numbers the separate pieces of metal, at each place of one; elsewhere it gives -1.
std::vector<Index> conductor_by_place(const CrossSection& section) {
  const SectionNodes nodes(section);
  std::vector<Index> leaders(section.points.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](const SectionNode& node) {
    Index place = nodes.place_of(node);
    while (leaders[place] != place) place = leaders[place] = leaders[leaders[place]];
    return place;
  };
  nodes.for_each([&](const SectionNode& node) {
    for (const int n : {0, 1}) {
      const auto next = nodes.next_to(node, n, 1);
      const bool joined = !nodes.at(node).dielectric[n] || nodes.is_on_metal_rim(node, 1 - n);
      if (next && joined && nodes.is_metal(node) && nodes.is_metal(*next))
        leaders[leader_of(*next)] = leader_of(node);
    }
  });
  std::map<Index, Index> numbers;
  std::vector<Index> conductors(leaders.size(), -1);
  nodes.for_each([&](const SectionNode& node) {
    if (nodes.is_metal(node))
      conductors[nodes.place_of(node)] =
          numbers.try_emplace(leader_of(node), std::ssize(numbers)).first->second;
  });
  return conductors;
}

}  // namespace

int conductors_in(const CrossSection& section) {
  return static_cast<int>(std::ranges::max(conductor_by_place(section)) + 1);
}

void add_line_figures(const CrossSection& section, double frequency, Mode& mode) {
  const SectionNodes nodes(section);
  const double omega = 2 * kPi * frequency;
  const auto conductivity_of = [&](const Dielectric& surface) {
    return std::complex(0.0, -omega * kVacuumPermittivity) * surface.at(frequency, section.time_step);
  };
  const std::vector<Index> conductors = conductor_by_place(section);
  std::map<Index, std::complex<double>> currents;
  std::complex<double> twice_lost = 0;  // in a metre, of the mode's one watt
  nodes.for_each([&](const SectionNode& node) {
    twice_lost += twice_lost_in_skins(nodes, mode, node, frequency);
    if (!nodes.is_metal(node)) return;
    const std::complex<double> current = current_along_guide(nodes, mode, node);
    currents[conductors[nodes.place_of(node)]] += current;
    if (const auto& surface = nodes.at(node).surface[2])
      twice_lost += std::norm(current) / (conductivity_of(*surface) * nodes.width(node, 0, kOnNode) *
                                          nodes.width(node, 1, kOnNode));
    for (const int n : {0, 1}) {
      const auto& surface = nodes.at(node).surface[n];
      if (!surface) continue;
      const std::complex<double> across =
          curl_in_cell(nodes, mode, node) - curl_in_cell(nodes, mode, nodes.next_to(node, 1 - n, -1));
      twice_lost += std::norm(across / (omega * kVacuumPermeability)) * nodes.width(node, n, kBetweenNodes) /
                    (conductivity_of(*surface) * nodes.width(node, 1 - n, kOnNode));
    }
  });
  double both_ways = 0;
  for (const auto& entry : currents) both_ways += std::abs(entry.second);
  if (currents.size() > 1 && both_ways > 0) mode.impedance = 8 / square(both_ways);
  const std::complex<double> wavenumber = std::complex(0.0, 0.25) * twice_lost;
  mode.half_cell_phase += wavenumber * section.spacing / 2.0;
  mode.index += wavenumber.real() * kSpeedOfLight / omega;
}

}  // namespace undula::maxwell
