#pragma once

#include <array>
#include <complex>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "solvers/physics/node_arrays.hpp"

namespace undula {

/// What some array gains for a unit of something.
struct SlotGain {
  int slot = 0;
  double gain = 0;
};

/// How the results of a scheme change with its coefficients.
///
/// With z for the advance by one step, the equation of each field U is
///     Z(z) U - (differences of the other fields) = source,
/// where only the impedance Z holds the medium. These equations are symmetric once each is multiplied by its
/// sign, its cell's volume and the stretch of the absorbing layers. So the same steps give the adjoint field,
/// if they are driven from the monitors and backwards in time. An objective then changes by
///     -sign * volume * stretch * adjoint * (the change of Z) * U,
/// summed over the points and the frequencies (Plessix, Geophysical Journal International 167, 2006).
class Sensitivity {
 public:
  using Complex = std::complex<double>;

  /// What is kept of a field in a step.
  enum class Reading {
    start,
    end,
    gain,                  ///< The end less the start.
    gain_without_sources,  ///< The same, but for the sources that come after the kernel.
    second_difference,  ///< The gain, less that of the step before. The next slot holds the field a step ago.
  };

  struct Channel {
    int field = 0;
    Reading forward = Reading::start;
    Reading adjoint = Reading::start;
    int slots_on = 0;  ///< From the field's slot to the array that is meant.
  };

  /// Takes the place of the products, in a scheme that is not its own adjoint; see Stepping.
  struct SumsInKernels {
    std::vector<int> lent_slots;  ///< By channel: where the adjoint's kernels read its forward values.
    int first_sum = 0;            ///< The slot of the first coefficient's sum; the others follow.
    std::vector<int> fields;      ///< By coefficient: one whose cells have the same volumes.
  };

  /// A sum of products of fields that lie at one place. Each pair numbers the adjoint's channel, and then the
  /// forward one.
  using Product = std::vector<std::array<int, 2>>;

  /// Adds to the derivatives by a point's coefficients. `spectra` holds each product at each z in turn, times
  /// the volume and the stretch. Any thread may call it.
  using SlopesAt = std::function<void(const Index3& point, std::span<const double> coefficients,
                                      std::span<const Complex> spectra, std::span<double> slopes)>;

  virtual ~Sensitivity() = default;

  const std::vector<Channel>& channels() const { return channels_; }
  const std::vector<Product>& products() const { return products_; }
  const SumsInKernels& sums_in_kernels() const { return sums_in_kernels_; }

  /// The coefficients as the kernels work them out, in the order of a pack. It refers only to the physics.
  virtual CoefficientRule rule() const = 0;
  /// If that rule goes by way of such arrays.
  virtual std::optional<NodeArrays> node_arrays() const { return std::nullopt; }
  /// What the state gains in a step for a unit source in a field's equation, times the sign of that.
  virtual std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const = 0;
  /// Of the products, if there are any.
  virtual SlopesAt slopes_for(std::vector<Complex> /*advances*/) const { return {}; }
  /// Without poles and mechanisms, that weighs the spectra by a polynomial in z of this degree, 0 or 1.
  virtual int degree() const { return 0; }

  /// What to read of the adjoint's state for the derivative by what a source adds to a field, for a unit
  /// volume.
  virtual std::vector<SlotGain> reading_for_source(int field, const Index3& /*point*/,
                                                   std::span<const double> coefficients) const {
    const SlotGain own = unit_source(field, coefficients).front();
    return {{own.slot, own.gain != 0 ? 1 / own.gain : 0}};
  }

 protected:
  /// Adds a channel, and its product with itself.
  void add_lone_channel(const Channel& channel) {
    const auto number = static_cast<int>(channels_.size());
    channels_.push_back(channel);
    products_.push_back({{number, number}});
  }

  std::vector<Channel> channels_;
  std::vector<Product> products_;
  SumsInKernels sums_in_kernels_;
};

}  // namespace undula
