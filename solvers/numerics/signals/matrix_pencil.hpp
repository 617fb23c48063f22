#pragma once

#include <complex>
#include <vector>

#include "solvers/numerics/eigenpairs.hpp"

namespace undula {

/// The values u and the vectors x for which `shifted` x = u `plain` x. Both matrices are stored by row, and
/// may have more rows than columns. What `plain` takes to all but nothing is left out.
std::vector<Eigenpair> eigenpairs_of_pencil(const std::vector<std::complex<double>>& plain,
                                            const std::vector<std::complex<double>>& shifted, Index columns);

}  // namespace undula
