#pragma once

#include <cmath>
#include <vector>

namespace undula {

using Matrix = std::vector<std::vector<double>>;

/// Solves a few equations whose matrix is symmetric and positive definite, so needs no pivoting.
inline std::vector<double> solve_positive(Matrix matrix, std::vector<double> right) {
  for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (std::size_t row = 0; row < right.size(); ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = pivot; column < right.size(); ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

}  // namespace undula
