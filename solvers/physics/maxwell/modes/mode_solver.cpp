// With e the two components of E in the plane, h those of H times the impedance of vacuum as in Mode, and K
// and k what differences make of the wavenumbers along the guide and in vacuum,
//     K h = (k eps - curl' curl / (k mu)) e,    K e = (k mu + grad div / (k eps)) h.
// So K^2 is an eigenvalue of their product. Lengths are in units of 1 / k.
#include "solvers/physics/maxwell/modes/mode_solver.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/numerics/eigenpairs.hpp"

namespace undula::maxwell {
namespace {

using Line = CrossSection::Line;
using Complex = std::complex<double>;

/// Splits modes that a symmetry would give one index, by their polarization.
constexpr double kBias = 1e-7;

class ModeProblem {
 public:
  ModeProblem(const CrossSection& section, const Metric& metric, double frequency)
      : section_(section),
        metric_(metric),
        frequency_(frequency),
        wavenumber_(stepped_omega(frequency, section.time_step) / kSpeedOfLight) {
    // Fainter losses reflect nothing that counts, and the complex problem takes several times as long.
    constexpr double kLeastLossTangent = 1e-4;
    for (const CrossSection::Point& point : section.points) {
      for (const auto& dielectric : point.dielectric) {
        const Complex value = dielectric ? dielectric->at(frequency, section.time_step) : 0;
        lossy_ = lossy_ || value.imag() > kLeastLossTangent * std::abs(value.real());
      }
    }
    for (const int component : {0, 1}) {
      unknown_[component].assign(section.points.size(), -1);
      for_each_node([&](const Node& node) {
        if (is_repeated(node) || !is_free(component, node)) return;
        unknown_[component][place_of(node)] = std::ssize(edges_);
        edges_.push_back({component, node, permittivity(component, node) * (component == 0 ? 1 + kBias : 1),
                          permeability(1 - component, node)});
      });
    }
    for (Index n = 0; n < std::ssize(edges_); ++n) {
      highest_ = std::max(highest_, edges_[n].permittivity.real() * edges_[n].permeability.real() /
                                        section.points[place_of(edges_[n].node)].cut[edges_[n].component]);
      to_magnetic_.push_back({n, n, edges_[n].permittivity});
    }
    for_each_node([&](const Node& node) { add_curl(node); });
    for (const MatrixEntry& entry : to_magnetic_)
      product_.push_back({entry.row, entry.column, edges_[entry.row].permeability * entry.value});
    for_each_node([&](const Node& node) { add_divergence(node); });
  }

  /// A square of the index which the best guided modes lie nearer to than any unguided one.
  double target() const {
    constexpr double kJustAbove = 1.001;
    // Thin films and gaps bind a plasmon more tightly than a flat face does.
    constexpr double kTighter = 16;
    constexpr double kMostExcess = 3;
    double lowest = 0;
    double cladding = 0;
    for (const Edge& edge : edges_) {
      lowest = std::min(lowest, edge.permittivity.real());
      if (is_on_open_side(edge.node))
        cladding = std::max(cladding, (edge.permittivity * edge.permeability).real());
    }
    if (lowest == 0 || kJustAbove * cladding < highest_) return kJustAbove * highest_;
    // With no core, only a plasmon is guided, and its index is above that of every material.
    const double excess_on_flat_face = cladding / std::max(-lowest - cladding, cladding);
    return highest_ * std::clamp(1 + kTighter * excess_on_flat_face, kJustAbove, 1 + kMostExcess);
  }

  std::vector<Mode> solve(double target, int count) const {
    std::vector<Mode> modes;
    for (const Eigenpair& pair : eigenpairs_near(product_, std::ssize(edges_), target, count)) {
      if (pair.value.real() > 0 && std::sqrt(pair.value).real() * wavenumber_ * section_.spacing < 2)
        modes.push_back(mode_of(pair));
    }
    return modes;
  }

 private:
  using Node = std::array<Index, 2>;
  struct Edge {
    int component;
    Node node;
    Complex permittivity;
    Complex permeability;  ///< Of the H that shares its place.
  };
  /// An unknown, and what it is multiplied by in a sum around a node or a cell.
  using Stencil = std::vector<std::pair<Index, double>>;

  const Line& line(int n) const { return section_.lines[n]; }
  Index place_of(const Node& node) const { return section_.place_of(node[0], node[1]); }

  template <class Visit>
  void for_each_node(Visit&& visit) const {
    for (Index j = 0; j < line(1).nodes; ++j) {
      for (Index i = 0; i < line(0).nodes; ++i) visit(Node{i, j});
    }
  }

  Node wrapped(Node node) const {
    for (const int n : {0, 1}) node[n] = line(n).periodic ? modulo(node[n], line(n).nodes - 1) : node[n];
    return node;
  }
  bool is_repeated(const Node& node) const { return wrapped(node) != node; }

  bool is_on_open_side(const Node& node) const {
    return std::ranges::any_of(std::array{0, 1}, [&](int n) {
      return (line(n).open[kLow] && node[n] == 0) || (line(n).open[kHigh] && node[n] + 2 == line(n).nodes);
    });
  }

  bool is_free(int component, const Node& node) const {
    for (const int n : {0, 1}) {
      if (line(n).nodes == 1 || line(n).periodic) continue;
      const bool last = node[n] + 1 == line(n).nodes;
      if (component == n ? last : (node[n] == 0 || last) && !line(n).magnetic_wall[last ? kHigh : kLow])
        return false;
    }
    return section_.points[place_of(node)].dielectric[component].has_value();
  }

  /// Beside curved metal, E along the guide may be free there all the same; here it is held at zero too.
  bool ends_a_metal_edge(const Node& node) const {
    for (const int n : {0, 1}) {
      for (Node edge = node; edge[n] >= node[n] - 1 && line(n).nodes > 1; --edge[n]) {
        const Node inside = wrapped(edge);
        if (inside[n] >= 0 && inside[n] + 1 < line(n).nodes && !is_free(n, inside)) return true;
      }
    }
    return false;
  }

  Complex permittivity(int component, const Node& node) const {
    const Complex value =
        section_.points[place_of(node)].dielectric[component]->at(frequency_, section_.time_step);
    return (lossy_ ? value : value.real()) * metric_.of_material(component, false, node);
  }

  Complex permeability(int component, const Node& node) const {
    return section_.points[place_of(node)].permeability[component] *
           metric_.of_material(component, true, node);
  }

  /// A node on a periodic wall has both halves of its cell.
  double width(int n, Index point, Stagger stagger) const {
    const std::vector<double>& widths = line(n).widths[stagger];
    return wavenumber_ * (widths[point] + (line(n).periodic && point == 0 ? widths.back() : 0));
  }

  /// Adds the difference of a component along one axis, from `node` to the next.
  void add_difference(Stencil& stencil, int component, Node node, int along, double scale) const {
    for (int end = 0; end < 2 && line(along).nodes > 1; ++end, ++node[along]) {
      const Node inside = wrapped(node);
      const Index unknown = inside[along] >= 0 ? unknown_[component][place_of(inside)] : -1;
      if (unknown >= 0) stencil.emplace_back(unknown, end == 0 ? -scale : scale);
    }
  }

  /// Of the cell above a node.
  void add_curl(const Node& node) {
    for (const int n : {0, 1}) {
      if (line(n).nodes > 1 && node[n] + 1 == line(n).nodes) return;
    }
    Stencil around;
    add_difference(around, 1, node, 0, 1);
    add_difference(around, 0, node, 1, -1);
    const Complex along_guide = permeability(2, node);
    for (const auto& [row, row_sign] : around) {
      const int row_across = 1 - edges_[row].component;
      for (const auto& [column, sign] : around) {
        const int across = 1 - edges_[column].component;
        to_magnetic_.push_back({row, column,
                                -row_sign * sign /
                                    (along_guide * width(across, node[across], kBetweenNodes) *
                                     width(row_across, edges_[row].node[row_across], kOnNode))});
      }
    }
  }

  /// That of the curl vanishes, so it is taken of eps e alone.
  void add_divergence(const Node& node) {
    if (is_repeated(node) || !is_free(2, node) || ends_a_metal_edge(node)) return;
    Stencil around;
    add_difference(around, 0, {node[0] - 1, node[1]}, 0, 1);
    add_difference(around, 1, {node[0], node[1] - 1}, 1, 1);
    const Complex along_guide = permittivity(2, node);
    for (const auto& [row, row_sign] : around) {
      const int row_along = edges_[row].component;
      for (const auto& [column, sign] : around) {
        const int along = edges_[column].component;
        product_.push_back({row, column,
                            -row_sign * sign * edges_[column].permittivity /
                                (along_guide * width(along, node[along], kOnNode) *
                                 width(row_along, edges_[row].node[row_along], kBetweenNodes))});
      }
    }
  }

  Mode mode_of(const Eigenpair& pair) const {
    const Mode::Values& electric = pair.vector;
    const Complex index = std::sqrt(pair.value);
    Mode mode;
    mode.index = index.real();
    mode.half_cell_phase = std::asin(index * wavenumber_ * section_.spacing / 2.0);
    Mode::Values magnetic(electric.size());
    for (const MatrixEntry& entry : to_magnetic_)
      magnetic[entry.row] += entry.value * electric[entry.column] / (index * kVacuumImpedance);
    Complex power = 0;
    double peak = 0;
    for (Index n = 0; n < std::ssize(edges_); ++n) {
      const Edge& edge = edges_[n];
      const int across = 1 - edge.component;
      power += electric[n] * magnetic[n] * width(edge.component, edge.node[edge.component], kBetweenNodes) *
               width(across, edge.node[across], kOnNode);
      peak = std::max(peak, std::abs(electric[n]));
    }
    // Flux takes the mean of H on both sides of the plane.
    power *= std::cos(mode.half_cell_phase) / (2 * square(wavenumber_));
    // The peak itself may be had twice, with either sign.
    const Complex leading =
        *std::ranges::find_if(electric, [&](const Complex& value) { return std::abs(value) >= 0.6 * peak; });
    // That of a wave whose phase runs backwards is negative.
    const Complex turn = std::conj(leading) / std::abs(leading);
    const Complex turned = power * turn * turn;
    const Complex scale = turn / std::sqrt(turned.real() < 0 ? -turned : turned);
    for (const int component : {0, 1}) {
      for_each_node([&](const Node& node) {
        const Index n = unknown_[component][place_of(wrapped(node))];
        mode.electric[component].push_back(n < 0 ? 0 : scale * electric[n]);
        mode.magnetic[component].push_back(n < 0 ? 0 : scale * magnetic[n]);
      });
    }
    return mode;
  }

  const CrossSection& section_;
  const Metric& metric_;
  double frequency_;
  double wavenumber_;
  bool lossy_ = false;
  double highest_ = 0;                         ///< The square of the highest index of a material.
  std::array<std::vector<Index>, 2> unknown_;  ///< By component, then place; -1 where E is held at zero.
  std::vector<Edge> edges_;
  std::vector<MatrixEntry> to_magnetic_;
  std::vector<MatrixEntry> product_;
};

}  // namespace

std::vector<Mode> modes_of(const CrossSection& section, double frequency, int count) {
  const Metric plain;
  const ModeProblem problem(section, plain, frequency);
  return problem.solve(problem.target(), count);
}

std::vector<Mode> modes_near(const CrossSection& section, const Metric& metric, double frequency,
                             double index, int count) {
  return ModeProblem(section, metric, frequency).solve(square(index), count);
}

}  // namespace undula::maxwell
