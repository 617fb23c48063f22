#include "solvers/numerics/relaxation.hpp"

#include <complex>

#include <gtest/gtest.h>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {

double inverse_q_of(const Relaxation& relaxation, const Modulus& modulus, double frequency) {
  std::complex<double> value = modulus.unrelaxed;
  for (int l = 0; l < relaxation.mechanisms(); ++l)
    value -= modulus.defect[l] * relaxation.rate(l) / std::complex(relaxation.rate(l), -2 * kPi * frequency);
  return std::abs(value.imag()) / value.real();
}

TEST(Relaxation, AToneTakesFewMechanismsAndKeepsItsLoss) {
  constexpr double kTone = 5e5;
  for (const double exponent : {0.0, 0.1, 0.5, 1.0}) {
    const std::vector<Loss> losses{{0.08, exponent, kTone}, {0.003, 0.1, kTone}};
    const Relaxation relaxation({kTone, kTone, kTone}, losses, Relaxation::Economy::within_the_band);
    EXPECT_LE(relaxation.mechanisms(), 2) << exponent;
    for (const Loss& loss : losses)
      EXPECT_NEAR(inverse_q_of(relaxation, relaxation.modulus(1, loss), kTone) / loss.at_reference, 1, 0.003)
          << exponent;
  }
}

TEST(Relaxation, AWideBandKeepsItsThreeMechanisms) {
  EXPECT_EQ(Relaxation({2, 10, 22}, {{0.02, 0, 10}}, Relaxation::Economy::within_the_band).mechanisms(), 3);
}

}  // namespace
}  // namespace undula
