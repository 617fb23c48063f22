#include "solvers/numerics/signals/matrix_pencil.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

namespace undula {

std::vector<Eigenpair> eigenpairs_of_pencil(const std::vector<std::complex<double>>& plain,
                                            const std::vector<std::complex<double>>& shifted, Index columns) {
  constexpr double kLeastPivot = 1e-11;
  const Index rows = std::ssize(plain) / columns;
  const auto matrix_of = [&](const std::vector<std::complex<double>>& values) -> Eigen::MatrixXcd {
    return Eigen::Map<const Eigen::MatrixXcd>(values.data(), columns, rows).transpose();
  };
  Eigen::ColPivHouseholderQR<Eigen::MatrixXcd> factors(matrix_of(plain));
  const Index rank = factors.setThreshold(kLeastPivot).rank();
  if (rank == 0) return {};
  // The first columns in the order of the pivots span all the others, so the vectors need no more than those.
  const auto& order = factors.colsPermutation().indices();
  Eigen::MatrixXcd reduced(rows, rank);
  for (Index n = 0; n < reduced.size(); ++n)
    reduced(n / rank, n % rank) = shifted[n / rank * columns + order[n % rank]];
  Eigen::VectorXcd workspace(rank);
  for (Index n = 0; n < rank; ++n)
    reduced.bottomRows(rows - n).applyHouseholderOnTheLeft(factors.matrixQR().col(n).tail(rows - n - 1),
                                                           factors.hCoeffs()[n], workspace.data());
  for (Index n = rank - 1; n >= 0; --n) {
    for (Index later = n + 1; later < rank; ++later)
      reduced.row(n) -= factors.matrixQR()(n, later) * reduced.row(later);
    reduced.row(n) /= factors.matrixQR()(n, n);
  }
  const Eigen::ComplexEigenSolver<Eigen::MatrixXcd> solver(Eigen::MatrixXcd(reduced.topRows(rank)));
  std::vector<Eigenpair> pairs;
  for (Index n = 0; n < rank; ++n) {
    Eigenpair& pair =
        pairs.emplace_back(Eigenpair{solver.eigenvalues()[n], std::vector<std::complex<double>>(columns)});
    for (Index row = 0; row < rank; ++row) pair.vector[order[row]] = solver.eigenvectors()(row, n);
  }
  return pairs;
}

}  // namespace undula
