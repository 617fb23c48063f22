#pragma once

#include <vector>

namespace undula {

using Matrix = std::vector<std::vector<double>>;

/// Solves a few equations whose matrix is symmetric and positive definite.
std::vector<double> solve_positive(const Matrix& matrix, const std::vector<double>& right);

/// The same for several right sides, which the solutions replace.
void solve_positive_for_each(const Matrix& matrix, Matrix& rights);

}  // namespace undula
