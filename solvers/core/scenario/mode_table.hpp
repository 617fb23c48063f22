#pragma once

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// The modes of one plane across a guide, as `undula modes` shows them.
struct ModeTable {
  /// Its figures are NaN, and it has no fields, where it is not guided.
  struct Entry {
    double effective_index = 0;
    double group_index = 0;
    double loss = 0;         ///< In dB a metre.
    double te_fraction = 0;  ///< The share of the square of E that lies along the guide's width.
    double impedance = 0;    ///< Of a line; otherwise NaN.
    /// Ex to Hz at the nodes, with x fastest, for one watt.
    std::array<std::vector<std::complex<double>>, 6> fields{};
  };

  std::string name;
  int axis = 0;  ///< Of the guide.
  std::optional<double> bend_radius;
  std::array<std::vector<double>, 3> coordinates;
  std::vector<double> frequencies;
  std::vector<std::string> mode_names;      ///< As in "TE0".
  std::vector<std::vector<Entry>> entries;  ///< By frequency, then mode.
  std::vector<int> materials;               ///< At the nodes.
};

}  // namespace undula
