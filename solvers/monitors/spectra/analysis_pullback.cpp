#include "solvers/monitors/spectra/analysis_pullback.hpp"

#include <algorithm>

namespace undula {
namespace {

/// By frequency, then in the order that they are asked for. A sum has one pair, and integrals one for each
/// wave vector.
using AllSums = std::vector<std::vector<std::vector<FieldPair>>>;

/// Takes the sums from the fields, and notes them.
class SumRecorder final : public SumRelay {
 public:
  explicit SumRecorder(const SurfaceFields& fields) : sums(fields.frequencies), fields_(fields) {}

  FieldPair weighted_sums(std::size_t patch, Index frequency, const Weights& weights_at) override {
    return sums[frequency].emplace_back(1, fields_.weighted_sums(patch, frequency, weights_at)).front();
  }
  std::vector<FieldPair> integrals(std::size_t patch, Index frequency,
                                   std::span<const Vec3> wave_vectors) override {
    return sums[frequency].emplace_back(fields_.integrals(patch, frequency, wave_vectors));
  }

  AllSums sums;

 private:
  const SurfaceFields& fields_;
};

/// Gives sums that were noted.
class SumPlayer : public SumRelay {
 public:
  explicit SumPlayer(const AllSums& sums) : sums_(sums), taken_(sums.size()) {}

  FieldPair weighted_sums(std::size_t /*patch*/, Index frequency, const Weights& /*weights_at*/) override {
    return next(frequency).front();
  }
  std::vector<FieldPair> integrals(std::size_t /*patch*/, Index frequency,
                                   std::span<const Vec3> /*wave_vectors*/) override {
    return next(frequency);
  }

 protected:
  const std::vector<FieldPair>& next(Index frequency) { return sums_[frequency][taken_[frequency]++]; }

 private:
  const AllSums& sums_;
  std::vector<std::size_t> taken_;
};

/// Hands the derivatives by the sums on to the points that they were taken over.
class SumSpreader final : public SumPlayer {
 public:
  SumSpreader(const AllSums& slopes, const SurfaceFields& fields, std::vector<Complex>& by_value)
      : SumPlayer(slopes), fields_(fields), by_value_(by_value) {}

  FieldPair weighted_sums(std::size_t patch, Index frequency, const Weights& weights_at) override {
    const FieldPair slopes = next(frequency).front();
    fields_.for_each_place(patch, frequency, [&](const Index3& point, Index place) {
      const FieldPair weights = weights_at(point);
      for (const int n : {0, 1})
        by_value_[place + n * fields_.frequencies] += std::conj(weights[n]) * slopes[n];
    });
    return slopes;
  }

  std::vector<FieldPair> integrals(std::size_t patch, Index frequency,
                                   std::span<const Vec3> wave_vectors) override {
    const std::vector<FieldPair>& slopes = next(frequency);
    const Patch& face = fields_.patches[patch];
    // By axis, point and wave vector.
    std::array<std::vector<Complex>, 3> phasors;
    for (int a = 0; a < 3; ++a) {
      for (Index point = face.points.low[a]; point < face.points.high[a]; ++point) {
        for (const Vec3& wave_vector : wave_vectors)
          phasors[a].push_back(std::polar(face.length(fields_.grid, a, point),
                                          wave_vector[a] * face.coordinate(fields_.grid, a, point)));
      }
    }
    fields_.for_each_place(patch, frequency, [&](const Index3& point, Index place) {
      const auto along = [&](int a, std::size_t k) {
        return phasors[a][(point[a] - face.points.low[a]) * slopes.size() + k];
      };
      for (std::size_t k = 0; k < slopes.size(); ++k) {
        const Complex phasor = along(0, k) * along(1, k) * along(2, k);
        for (const int n : {0, 1}) by_value_[place + n * fields_.frequencies] += phasor * slopes[k][n];
      }
    });
    return slopes;
  }

 private:
  const SurfaceFields& fields_;
  std::vector<Complex>& by_value_;
};

/// The objective as a function of the sums and the power. Each value of a variable depends on one frequency,
/// and on at most one wave vector, so all of those can be changed at once.
class Formula {
 public:
  Formula(const Analysis& analysis, const SurfaceFields& fields, const Cotangents& cotangents)
      : analysis_(analysis), fields_(fields) {
    for (const auto& each : cotangents)
      cotangents_.push_back(each ? each->download() : std::vector<double>{});
    SumRecorder recorder(fields);
    analysis.evaluate(SurfaceFields{fields.grid,
                                    fields.communicator,
                                    fields.patches,
                                    fields.pieces,
                                    fields.frequencies,
                                    {},
                                    fields.power,
                                    &recorder});
    sums_ = std::move(recorder.sums);
    for (auto& at_frequency : sums_) {
      double& largest = largest_.emplace_back();
      for (std::vector<FieldPair>& pairs : at_frequency) {
        fields.add_up({pairs.front().data(), 2 * pairs.size()});
        for (const FieldPair& pair : pairs)
          largest = std::max({largest, std::abs(pair[0]), std::abs(pair[1])});
      }
    }
  }

  AllSums slopes_by_sums() const {
    AllSums slopes = sums_;
    for (std::size_t call = 0; call < sums_.front().size(); ++call) {
      for (int part = 0; part < 4; ++part) {
        const Complex unit = part % 2 == 0 ? Complex(1, 0) : Complex(0, 1);
        const std::size_t count = sums_.front()[call].size();
        const std::vector<double> changes =
            changes_with(count, [&](AllSums& sums, std::vector<double>& /*power*/, Index f, double sense) {
              for (FieldPair& pair : sums[f][call]) pair[part / 2] += sense * step_of(largest_[f]) * unit;
            });
        for (std::size_t n = 0; n < changes.size(); ++n) {
          Complex& slope = slopes[n / count][call][n % count][part / 2];
          slope = (part % 2 == 0 ? 0 : slope) + changes[n] / step_of(largest_[n / count]) * unit;
        }
      }
    }
    return slopes;
  }

  std::vector<double> slopes_by_power() const {
    std::vector<double> slopes =
        changes_with(1, [&](AllSums& /*sums*/, std::vector<double>& power, Index f, double sense) {
          power[f] += sense * step_of(fields_.power[f]);
        });
    for (std::size_t f = 0; f < slopes.size(); ++f) slopes[f] /= step_of(fields_.power[f]);
    return slopes;
  }

  void evaluate_through(SumRelay& relay) const { evaluate(relay, fields_.power); }

 private:
  static double step_of(double size) { return size != 0 ? 1e-6 * std::abs(size) : 1; }

  /// The sums are those of all ranks, so each rank works alone.
  std::vector<Analysis::Values> evaluate(SumRelay& relay, const std::vector<double>& power) const {
    const Communicator alone = Communicator::alone();
    return analysis_.evaluate(SurfaceFields{
        fields_.grid, alone, fields_.patches, fields_.pieces, fields_.frequencies, {}, power, &relay});
  }

  /// Half the change of the objective between two senses of a change, by frequency and then by wave vector.
  template <class Change>
  std::vector<double> changes_with(std::size_t wave_vectors, const Change& change) const {
    std::array<std::vector<Analysis::Values>, 2> results;
    for (const int side : {kLow, kHigh}) {
      AllSums sums = sums_;
      std::vector<double> power = fields_.power;
      for (Index f = 0; f < fields_.frequencies; ++f) change(sums, power, f, side == kLow ? -1 : 1);
      SumPlayer player(sums);
      results[side] = evaluate(player, power);
    }
    std::vector<double> changes(fields_.frequencies * wave_vectors);
    for (std::size_t variable = 0; variable < cotangents_.size(); ++variable) {
      const std::vector<double>& cotangent = cotangents_[variable];
      const std::size_t count = results[kLow][variable].size();
      const std::size_t in_frequency = count / fields_.frequencies;
      for (std::size_t n = 0; n < count && !cotangent.empty(); ++n) {
        const Complex weight =
            cotangent.size() == count ? cotangent[n] : Complex(cotangent[2 * n], cotangent[2 * n + 1]);
        if (weight == 0.0) continue;
        changes[n / in_frequency * wave_vectors + n % in_frequency % wave_vectors] +=
            (std::conj(weight) * (results[kHigh][variable][n] - results[kLow][variable][n])).real() / 2;
      }
    }
    return changes;
  }

  const Analysis& analysis_;
  const SurfaceFields& fields_;
  std::vector<std::vector<double>> cotangents_;
  AllSums sums_;
  std::vector<double> largest_;  ///< Of the sums, by frequency.
};

}  // namespace

std::vector<Complex> pull_back_analysis(const Analysis& analysis, const SurfaceFields& fields,
                                        const Cotangents& cotangents) {
  const Formula formula(analysis, fields, cotangents);
  std::vector<Complex> by_value(fields.values.size());
  const AllSums by_sums = formula.slopes_by_sums();
  SumSpreader spreader(by_sums, fields, by_value);
  formula.evaluate_through(spreader);
  const std::vector<double> by_power = formula.slopes_by_power();
  for (std::size_t patch = 0; patch < fields.patches.size(); ++patch) {
    const Patch& face = fields.patches[patch];
    fields.for_each_place(patch, 0, [&](const Index3& point, Index place) {
      const double weight = face.outward * face.area(fields.grid, point) / 2;
      for (Index f = 0; f < fields.frequencies && weight != 0; ++f) {
        by_value[place + f] += by_power[f] * weight * fields.values[place + fields.frequencies + f];
        by_value[place + fields.frequencies + f] += by_power[f] * weight * fields.values[place + f];
      }
    });
  }
  return by_value;
}

}  // namespace undula
