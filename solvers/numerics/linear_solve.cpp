#include "solvers/numerics/linear_solve.hpp"

#include <Eigen/Cholesky>

namespace undula {

void solve_positive_for_each(const Matrix& matrix, Matrix& rights) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  Eigen::MatrixXd dense(size, size);
  for (Eigen::Index row = 0; row < size; ++row) {
    for (Eigen::Index column = 0; column < size; ++column) dense(row, column) = matrix[row][column];
  }
  // LDLT has no blocked path, so it compiles faster than LLT.
  const auto factors = dense.ldlt();
  for (std::vector<double>& right : rights) {
    Eigen::Map<Eigen::VectorXd> unknowns(right.data(), size);
    unknowns = factors.solve(unknowns);
  }
}

std::vector<double> solve_positive(const Matrix& matrix, const std::vector<double>& right) {
  Matrix rights{right};
  solve_positive_for_each(matrix, rights);
  return rights.front();
}

}  // namespace undula
