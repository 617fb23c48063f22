#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {

/// Compares the differences that a point should have with those that the kernel takes.
class CutSurfaces::Amender {
 public:
  using Body = CutDifferences::Body;
  using Line = CutDifferences::Line;

  Amender(const CutSurfaces& cuts, const Index3& point, int phase)
      : cuts_(cuts),
        sides_(cuts.sides_),
        differences_(cuts.differences_),
        physics_(cuts.physics_),
        point_(point),
        phase_(phase) {}

  std::vector<Amendment> find() {
    for (int c = 0; c < 3; ++c) {
      for (const int a : sides_.tiles.axes()) {
        if (a != c && !cuts_.elastic_) continue;
        axis_ = a;
        component_ = c;
        const int field = phase_ == 0 ? cuts_.velocity_field(c) : cuts_.stress_field(a, c);
        site_ = Site::of(point_, physics_.fields()[field].stagger);
        if (sides_.at(site_).solid > 0) amend_solid(field);
        if (sides_.at(site_).fluid > 0 && a == c) amend_fluid(field);
      }
    }
    return std::move(found_);
  }

 private:
  const SiteRole& neighbour(int n) const {
    return sides_.at(site_.moved(axis_, CutDifferences::offset_of(n)));
  }

  /// The field that the kernel's derivative reads, and that which a fluid has apart.
  int main_source() const {
    return phase_ == 0 ? cuts_.stress_field(axis_, component_) : cuts_.velocity_field(component_);
  }
  int source_apart() const { return cuts_.first_apart_ + (phase_ == 0 ? 3 : axis_); }

  void add_term(int field, int n, double weight) {
    constexpr double kNoWeight = 1e-9;
    if (std::abs(weight) < kNoWeight) return;
    const Index shift = site_.moved(axis_, CutDifferences::offset_of(n)).point()[axis_] - point_[axis_];
    terms_.push_back({physics_.fields()[field].slot, shift, weight});
  }

  void amend_solid(int field) {
    const Line wanted = phase_ == 0 ? differences_.backwards(Body::solid, site_, axis_)
                                    : differences_.forwards(Body::solid, site_, axis_);
    for (int n = 0; n < 8; ++n) {
      if (wanted[n] != differences_.plain()[n] && neighbour(n).solid > 0)
        add_term(main_source(), n, wanted[n] - differences_.plain()[n]);
    }
    if (phase_ == 0 && axis_ == component_) {
      const Line coupling = differences_.coupling(site_, axis_);
      for (int n = 0; n < 8; ++n) {
        if (coupling[n] != 0) add_term(neighbour(n).apart ? source_apart() : main_source(), n, -coupling[n]);
      }
    }
    finish(field);
  }

  void amend_fluid(int field) {
    const bool apart = sides_.at(site_).apart;
    const Line wanted = phase_ == 0 ? differences_.forwards(Body::fluid, site_, axis_)
                                    : differences_.backwards(Body::fluid, site_, axis_);
    for (int n = 0; n < 8; ++n) {
      const SiteRole& other = neighbour(n);
      const double taken = apart || other.apart ? 0 : differences_.plain()[n];
      if (other.fluid > 0) add_term(other.apart ? source_apart() : main_source(), n, wanted[n] - taken);
    }
    if (phase_ == 1) {
      const Line coupling = differences_.coupling(site_, axis_);
      for (int n = 0; n < 8; ++n) add_term(main_source(), n, coupling[n]);
    }
    finish(apart ? cuts_.first_apart_ + (phase_ == 0 ? axis_ : 3) : field);
  }

  void finish(int field) {
    if (terms_.empty()) return;
    Amendment& amendment =
        found_.emplace_back(Amendment{axis_, field, cuts_.is_apart(field), {}, std::move(terms_)});
    terms_.clear();
    if (amendment.whole) return describe_apart(field, amendment.use);
    if (coefficients_.empty()) {
      coefficients_.resize(physics_.coefficient_count());
      cuts_.write_coefficients(point_, coefficients_);
    }
    amendment.use = physics_.derivative_use(phase_, axis_, component_, coefficients_);
  }

  void describe_apart(int field, DerivativeUse& use) const {
    const int slot = physics_.fields()[field].slot;
    use.layer_memory = physics_.stepping().layer_memories - 2 + phase_;
    if (phase_ == 0) return use.fields.push_back({slot, cuts_.gain_apart(field, point_)});
    const SiteRole& node = sides_.at(site_);
    std::array<double, 1 + kMostMechanisms> gains{};
    physics_.write_modulus(sides_.means[node.fluid_mean].moduli.bulk,
                           physics_.free_walls().weight_at(point_, {}, false) / node.compliance, gains.data(),
                           1);
    use.fields.push_back({slot, gains[0]});
    for (int l = 1; l <= physics_.mechanisms(); ++l) use.mechanisms.push_back({slot + l, gains[l]});
  }

  const CutSurfaces& cuts_;
  const Sides& sides_;
  const CutDifferences& differences_;
  const Mechanical& physics_;
  Index3 point_;
  int phase_;
  std::vector<double> coefficients_;
  std::vector<Amendment> found_;

  // Of the derivative at hand.
  int axis_ = 0;
  int component_ = 0;
  Site site_;
  std::vector<Amendment::Term> terms_;
};

std::vector<Amendment> CutSurfaces::amendments_at(const Index3& point, int phase) const {
  return Amender(*this, point, phase).find();
}

}  // namespace undula
