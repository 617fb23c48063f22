#include "solvers/physics/maxwell/modes/guided_modes.hpp"

#include <algorithm>

#include "solvers/physics/maxwell/modes/line_figures.hpp"
#include "solvers/physics/maxwell/modes/mode_solver.hpp"

namespace undula::maxwell {

double cladding_index(const CrossSection& section, double frequency) {
  double cladding = 0;
  for (const int line : {0, 1}) {
    for (const Side side : {kLow, kHigh}) {
      const auto beyond = section.lines[line].open[side] ? section.beyond(line, side) : std::nullopt;
      if (!beyond) continue;
      for (const Mode& mode : modes_of(*beyond, frequency, 1)) cladding = std::max(cladding, mode.index);
    }
  }
  return cladding;
}

std::vector<Mode> guided_modes(const CrossSection& section, const std::optional<OpenLine>& open_line,
                               double frequency, int count) {
  const double cladding = cladding_index(section, frequency);
  std::vector<Mode> modes =
      open_line ? open_line->modes(frequency, count) : modes_of(section, frequency, count);
  // A line in air has just the index of air, to within the error of its cut cells.
  constexpr double kLeastShareOnLine = 0.97;
  const bool has_metal =
      std::ranges::any_of(section.points, [](const auto& point) { return !point.dielectric[2]; });
  const Index lines = open_line ? open_line->lines() : 0;
  const auto is_guided = [&](Index n) {
    return modes[n].index >= cladding * (n < lines ? kLeastShareOnLine : (has_metal ? 1 - 1e-6 : 1 + 1e-6));
  };
  Index guided = 0;
  while (guided < std::ssize(modes) && is_guided(guided)) ++guided;
  modes.resize(guided);
  for (Mode& mode : modes) {
    if (!open_line) add_line_figures(section, frequency, mode);
  }
  return modes;
}

std::complex<double> likeness(const Mode& a, const Mode& b) {
  const auto product = [](const Mode& first, const Mode& second) {
    std::complex<double> sum = 0;
    for (const int pair : {0, 1}) {
      for (std::size_t n = 0; n < first.electric[pair].size(); ++n)
        sum += first.electric[pair][n] * std::conj(second.electric[pair][n]);
    }
    return sum;
  };
  return product(a, b) / std::sqrt(product(a, a).real() * product(b, b).real());
}

double te_fraction(const CrossSection& section, int axis, const Mode& mode) {
  std::array<double, 2> squares{};
  for_each_point({{}, {section.lines[0].nodes, section.lines[1].nodes, 1}}, [&](const Index3& node) {
    for (const int pair : {0, 1})
      squares[pair] += std::norm(mode.electric[pair][section.place_of(node[0], node[1])]) *
                       section.lines[pair].widths[kBetweenNodes][node[pair]] *
                       section.lines[1 - pair].widths[kOnNode][node[1 - pair]];
  });
  int wide = axis == 1 ? 1 : 0;
  if (section.lines[1 - wide].nodes == 1 && section.lines[wide].nodes > 1) wide = 1 - wide;
  return squares[wide] / (squares[0] + squares[1]);
}

std::vector<std::string> names_of(const CrossSection& section, int axis, std::span<const Mode> modes) {
  std::vector<std::string> names;
  std::array<int, 2> counts{};
  const int lines = lines_in(section);
  for (const Mode& mode : modes) {
    if (std::ssize(names) < lines) {
      names.push_back("TEM" + std::to_string(names.size()));
      continue;
    }
    const bool te = te_fraction(section, axis, mode) >= 0.5;
    names.push_back((te ? "TE" : "TM") + std::to_string(counts[te ? 0 : 1]++));
  }
  return names;
}

}  // namespace undula::maxwell
