#pragma once

#include <complex>

#include "solvers/monitors/memory_sink.hpp"

namespace undula {

/// One variable of one run, in a form that can be compared with another run's.
struct Dataset {
  std::string monitor;
  std::string variable;
  std::string unit;
  std::vector<Series::Dimension> axes;       ///< Slowest first, the shots and the records included.
  std::vector<std::complex<double>> values;  ///< NaN where there is none.

  std::string name() const { return monitor + "/" + variable; }
};

/// All that a run has recorded. Each complex variable is followed by its magnitude, as in "|s|". Of
/// resonances there are only the frequencies and the Q.
std::vector<Dataset> datasets_in(const MemorySink& sink);

/// Gives each dataset the times, the positions and the resonances of the same one in another run.
void align(std::vector<Dataset>& datasets, const std::vector<Dataset>& reference);

/// The length of the difference between two runs' n-th datasets, over that of the second's. A dataset is
/// measured against the largest that has its monitor and its unit, and is NaN if it vanishes beside that.
double change_between(const std::vector<Dataset>& one, const std::vector<Dataset>& other, std::size_t n);

}  // namespace undula
