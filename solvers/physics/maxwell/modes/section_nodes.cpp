#include "solvers/physics/maxwell/modes/section_nodes.hpp"

namespace undula::maxwell {

std::complex<double> current_along_guide(const SectionNodes& nodes, const Mode& mode,
                                         const SectionNode& node) {
  std::complex<double> current = 0;
  for (const int n : {0, 1}) {
    const auto before = nodes.next_to(node, n, -1);
    const double across = nodes.width(node, 1 - n, kOnNode);
    if (nodes.next_to(node, n, 1)) current += across * mode.magnetic[n][nodes.place_of(node)];
    if (before) current -= across * mode.magnetic[n][nodes.place_of(*before)];
  }
  return current;
}

std::complex<double> curl_in_cell(const SectionNodes& nodes, const Mode& mode,
                                  const std::optional<SectionNode>& node) {
  std::complex<double> curl = 0;
  for (int n = 0; n < 2 && node; ++n) {
    const auto next = nodes.next_to(*node, n, 1);
    if (!next) continue;
    const Mode::Values& electric = mode.electric[1 - n];
    curl += (n == 0 ? 1.0 : -1.0) * (electric[nodes.place_of(*next)] - electric[nodes.place_of(*node)]) /
            (nodes.width(*node, n, kBetweenNodes) * nodes.at(*node).permeability[2]);
  }
  return curl;
}

}  // namespace undula::maxwell
