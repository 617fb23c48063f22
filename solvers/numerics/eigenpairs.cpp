#include "solvers/numerics/eigenpairs.hpp"

#include <algorithm>

#include <Eigen/SparseLU>
#include <Spectra/GenEigsRealShiftSolver.h>

namespace undula {

namespace {

using RealEntries = std::vector<Eigen::Triplet<double>>;

struct Spectrum {
  Eigen::VectorXcd values;
  Eigen::MatrixXcd vectors;
};

/// Multiplies by the inverse of a matrix less a shift, as Spectra asks. The matrices of differences have a
/// symmetric pattern and a strong diagonal, so an ordering for symmetric ones leaves far smaller factors.
class ShiftedInverse {
 public:
  using Scalar = double;

  explicit ShiftedInverse(const Eigen::SparseMatrix<double>& matrix) : matrix_(matrix) {}

  Index rows() const { return matrix_.rows(); }
  Index cols() const { return matrix_.cols(); }

  void set_shift(double shift) {
    constexpr double kLeastShareOfPivot = 1e-3;
    Eigen::SparseMatrix<double> identity(rows(), cols());
    identity.setIdentity();
    const Eigen::SparseMatrix<double> shifted = matrix_ - shift * identity;
    Eigen::AMDOrdering<int>()(shifted, order_);
    Eigen::SparseMatrix<double> ordered;
    ordered = shifted.twistedBy(order_.inverse());
    factors_.isSymmetric(true);
    factors_.setPivotThreshold(kLeastShareOfPivot);
    factors_.compute(ordered);
    if (factors_.info() != Eigen::Success)
      throw std::runtime_error("the matrix of an eigenproblem is singular");
  }

  void perform_op(const double* in, double* out) const {
    const Eigen::VectorXd right = order_.inverse() * Eigen::Map<const Eigen::VectorXd>(in, rows());
    const Eigen::VectorXd solution = factors_.solve(right);
    Eigen::Map<Eigen::VectorXd>(out, rows()) = order_ * solution;
  }

 private:
  const Eigen::SparseMatrix<double>& matrix_;
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order_;
  Eigen::SparseLU<Eigen::SparseMatrix<double>, Eigen::NaturalOrdering<int>> factors_;
};

Spectrum spectrum_near(RealEntries triplets, Index size, double target, int count) {
  constexpr Index kMostRestarts = 300;
  constexpr double kTolerance = 1e-11;
  const Index wanted = std::min<Index>(count, size);
  if (wanted == 0) return {};
  const Index basis = 2 * wanted + 18;
  // Arnoldi's method needs more unknowns than that, so a tiny matrix gets some that are far from the target.
  const Index padded = std::max(size, basis + 1);
  double largest = std::abs(target);
  for (const auto& entry : triplets) largest = std::max(largest, std::abs(entry.value()));
  for (Index n = size; n < padded; ++n) triplets.emplace_back(n, n, -largest * static_cast<double>(100 + n));
  Eigen::SparseMatrix<double> matrix(padded, padded);
  matrix.setFromTriplets(triplets.begin(), triplets.end());

  ShiftedInverse inverse(matrix);
  Spectra::GenEigsRealShiftSolver<ShiftedInverse> solver(inverse, wanted, basis, target);
  solver.init();
  solver.compute(Spectra::SortRule::LargestMagn, kMostRestarts, kTolerance, Spectra::SortRule::LargestReal);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

std::vector<Eigenpair> real_pairs(const std::vector<MatrixEntry>& entries, Index size, double target,
                                  int count) {
  RealEntries triplets;
  for (const MatrixEntry& entry : entries) triplets.emplace_back(entry.row, entry.column, entry.value.real());
  const auto [values, vectors] = spectrum_near(std::move(triplets), size, target, count);
  std::vector<Eigenpair> pairs;
  for (Index n = 0; n < values.size(); ++n) {
    if (std::abs(values[n].imag()) > 1e-9 * std::abs(target)) continue;
    // Rounding can make two equal values a complex pair, whose vectors differ only in their imaginary parts.
    const bool second_of_pair = values[n].imag() < 0;
    Eigenpair& pair = pairs.emplace_back(Eigenpair{values[n].real(), {}});
    for (Index row = 0; row < size; ++row)
      pair.vector.emplace_back(second_of_pair ? vectors(row, n).imag() : vectors(row, n).real());
  }
  return pairs;
}

std::complex<double> overlap_of(const Eigenpair& a, const Eigenpair& b) {
  std::complex<double> sum = 0;
  for (std::size_t n = 0; n < a.vector.size(); ++n) sum += std::conj(a.vector[n]) * b.vector[n];
  return sum;
}

/// A real matrix of twice the size has the eigenvalues of the complex one, and their conjugates. Of its
/// vector (x, y), x + iy is one of the complex matrix's, or is nothing if the value is a conjugate.
std::vector<Eigenpair> complex_pairs(const std::vector<MatrixEntry>& entries, Index size, double target,
                                     int count) {
  RealEntries triplets;
  for (const auto& [row, column, value] : entries) {
    for (const int part : {0, 1}) {
      triplets.emplace_back(2 * row + part, 2 * column + part, value.real());
      if (value.imag() != 0)
        triplets.emplace_back(2 * row + part, 2 * column + 1 - part,
                              part == 0 ? -value.imag() : value.imag());
    }
  }
  const auto [values, vectors] = spectrum_near(std::move(triplets), 2 * size, target, 2 * count);
  std::vector<Eigenpair> pairs;
  for (Index n = 0; n < values.size(); ++n) {
    Eigenpair pair{values[n], {}};
    for (Index row = 0; row < size; ++row)
      pair.vector.push_back(vectors(2 * row, n) + std::complex(0.0, 1.0) * vectors(2 * row + 1, n));
    // A mode that keeps clear of the losses has a real value, and is found twice.
    const double weight = overlap_of(pair, pair).real();
    const auto is_the_same = [&](const Eigenpair& known) {
      return std::norm(overlap_of(known, pair)) > 0.99 * weight * overlap_of(known, known).real();
    };
    if (weight > 0.5 && std::ranges::none_of(pairs, is_the_same)) pairs.push_back(std::move(pair));
  }
  return pairs;
}

}  // namespace

std::vector<Eigenpair> eigenpairs_near(const std::vector<MatrixEntry>& entries, Index size, double target,
                                       int count) {
  const bool real =
      std::ranges::all_of(entries, [](const MatrixEntry& entry) { return entry.value.imag() == 0; });
  return real ? real_pairs(entries, size, target, count) : complex_pairs(entries, size, target, count);
}

}  // namespace undula
