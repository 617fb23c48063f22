#pragma once

#include "solvers/physics/maxwell/modes/cross_section.hpp"

namespace undula::maxwell {

/// The nodes of a cross-section, each once.
class SectionNodes {
 public:
  using Node = std::array<Index, 2>;

  explicit SectionNodes(const CrossSection& section) : section_(section) {}

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Index j = 0; j < count_along(1); ++j) {
      for (Index i = 0; i < count_along(0); ++i) visit(Node{i, j});
    }
  }

  /// None beyond the rim, or along an axis on which nothing varies.
  std::optional<Node> next_to(Node node, int n, Index by) const {
    node[n] = line(n).periodic ? modulo(node[n] + by, count_along(n)) : node[n] + by;
    return line(n).nodes > 1 && node[n] >= 0 && node[n] < count_along(n) ? std::optional(node) : std::nullopt;
  }

  Index place_of(const Node& node) const { return section_.place_of(node[0], node[1]); }
  const CrossSection::Point& at(const Node& node) const { return section_.points[place_of(node)]; }

  bool is_on_metal_rim(const Node& node, int n) const {
    return line(n).nodes > 1 && !line(n).periodic &&
           ((node[n] == 0 && !line(n).magnetic_wall[kLow]) ||
            (node[n] + 1 == line(n).nodes && !line(n).magnetic_wall[kHigh]));
  }
  bool is_metal(const Node& node) const {
    return !at(node).dielectric[2] || is_on_metal_rim(node, 0) || is_on_metal_rim(node, 1);
  }

  double width(const Node& node, int n, Stagger stagger) const {
    const std::vector<double>& widths = line(n).widths[stagger];
    return widths[node[n]] + (stagger == kOnNode && line(n).periodic && node[n] == 0 ? widths.back() : 0);
  }

 private:
  const CrossSection::Line& line(int n) const { return section_.lines[n]; }
  Index count_along(int n) const { return line(n).nodes - (line(n).periodic ? 1 : 0); }

  const CrossSection& section_;
};

using SectionNode = SectionNodes::Node;

/// The circulation of H around a node.
std::complex<double> current_along_guide(const SectionNodes& nodes, const Mode& mode,
                                         const SectionNode& node);

/// H along the guide in the cell above a node, times i omega mu0.
std::complex<double> curl_in_cell(const SectionNodes& nodes, const Mode& mode,
                                  const std::optional<SectionNode>& node);

}  // namespace undula::maxwell
