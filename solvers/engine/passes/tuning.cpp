#include "solvers/engine/passes/tuning.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/stopwatch.hpp"
#include "solvers/core/version.hpp"
#include "solvers/engine/passes/timing_cache.hpp"

namespace undula {
namespace {

template <class Real>
class Tuner {
 public:
  Tuner(const Context& context, const Method& method, Subdomain<Real>& subdomain,
        const TrialPass<Real>& take_pass)
      : context_(context),
        subdomain_(subdomain),
        take_pass_(take_pass),
        cache_(method.tuning_cache, describe(method), context.reuse) {}

  /// Returns the seconds that a step takes with it.
  double move_fastest_first(std::vector<Variant>& variants, bool is_longest) {
    // A large grid has time for only the likeliest, and a job seldom takes the shorter passes.
    const double allowed = is_longest ? 0.2 : 0.02;
    auto fastest = variants.begin();
    double spent = 0;
    for (auto variant = variants.begin(); variant != variants.end() && spent < allowed; ++variant) {
      spent += seconds_of(*variant) * variant->steps;
      if (seconds_of(*variant) < seconds_of(*fastest)) fastest = variant;
    }
    std::iter_swap(variants.begin(), fastest);
    return seconds_of(variants.front());
  }

 private:
  /// All that the timings depend on.
  std::string describe(const Method& method) const {
    const Sweep<Real> sweep = subdomain_.next_sweep();
    std::string text = fmt::format("undula {}, {}, physics {} ({}), {} bytes, {} coefficients", kVersion,
                                   context_.backend.description(), context_.scenario.physics->name,
                                   context_.physics.description(), sizeof(Real),
                                   context_.scenario.has_models() ? "gridded" : "few");
    for (const SweepAxis<Real>& axis : sweep.axis)
      text += fmt::format(", {} ({} to {}, own {} to {})", axis.used, axis.plain_begin, axis.plain_end,
                          axis.owned_begin, axis.owned_end);
    return text + fmt::format(", {} arrays, method {:d}{:d}{:d}{}", context_.physics.stepping().slots,
                              method.in_place, context_.communicator.size() > 1, method.own_halos_travel,
                              static_cast<int>(method.halo_route));
  }

  double seconds_of(const Variant& variant) {
    const std::string name = fmt::format("{}:{}", variant.steps, fmt::join(variant.tile, "x"));
    return cache_.look_up(name, [&] { return measure(variant); });
  }

  double measure(const Variant& variant) {
    constexpr double kLongEnough = 0.004;
    if (loaded_steps_ == 0) subdomain_.clear();
    Sweep<Real> sweep = subdomain_.next_sweep();
    sweep.pass.steps = variant.steps;
    const auto seconds_for = [&](int passes) {
      context_.backend.synchronize();
      const Stopwatch clock;
      for (int pass = 0; pass < passes; ++pass) take_pass_(sweep, variant);
      context_.backend.synchronize();
      return clock.seconds() / passes;
    };
    // The first pass of a length also has to load its kernel.
    if (std::exchange(loaded_steps_, variant.steps) != variant.steps) seconds_for(1);
    const double once = seconds_for(1);
    return (once < kLongEnough ? seconds_for(static_cast<int>(std::ceil(kLongEnough / once))) : once) /
           variant.steps;
  }

  const Context& context_;
  Subdomain<Real>& subdomain_;
  const TrialPass<Real>& take_pass_;
  TimingCache cache_;
  int loaded_steps_ = 0;
};

}  // namespace

void drop_deep_tiles(std::vector<Variant>& variants, int planes) {
  constexpr int kFewestLayers = 7;
  const auto is_deep = [&](const Variant& variant) { return variant.tile[2] * kFewestLayers > planes; };
  if (!std::ranges::all_of(variants, is_deep)) std::erase_if(variants, is_deep);
}

template <class Real>
std::vector<Variant> choose_variants(const Context& context, const Method& method, Subdomain<Real>& subdomain,
                                     const Kernels<Real>& kernels, const TrialPass<Real>& take_pass) {
  // A smaller job is over before the timing would be.
  constexpr double kUpdatesWorthTiming = 2e9;
  const Scenario& scenario = context.scenario;
  const double updates = static_cast<double>(scenario.grid.total_cells()) *
                         static_cast<double>(scenario.likely_steps() * scenario.runs());
  // The kernels for tracks have nothing to choose.
  const bool timed = !context.backend.on_host() && method.tracks == 1 &&
                     updates / context.communicator.size() >= kUpdatesWorthTiming;

  std::vector<Variant> chosen;
  std::vector<double> seconds(method.steps_in_pass, kInfinity);
  context.communicator.agree([&] {
    std::optional<Tuner<Real>> tuner;
    if (timed) tuner.emplace(context, method, subdomain, take_pass);
    Sweep<Real> sweep = subdomain.next_sweep();
    const SweepAxis<Real>& across = sweep.axis[2];
    // Staging is slower than any interior, and its timings do show that.
    const bool sends_planes = method.halo_route == HaloRoute::device &&
                              (context.communicator.size() > 1 || method.own_halos_travel) &&
                              across.owned_end - across.owned_begin < across.used;
    for (int& steps = sweep.pass.steps; steps <= method.steps_in_pass; ++steps) {
      std::vector<Variant> variants = kernels.variants(sweep);
      if (variants.empty()) break;
      if (sends_planes) drop_deep_tiles(variants, across.used);
      seconds[steps - 1] = tuner ? tuner->move_fastest_first(variants, steps == method.steps_in_pass)
                                 : variants.front().step_time;
      chosen.push_back(variants.front());
    }
  });
  context.communicator.max(seconds);
  if (method.may_shorten) {
    chosen.resize(std::min_element(seconds.begin(), seconds.end()) - seconds.begin() + 1);
  } else if (std::isinf(seconds.back())) {
    throw InputError(
        fmt::format("--steps-per-pass {}: this GPU has too little shared memory for so many, or the medium "
                    "too many poles",
                    method.steps_in_pass));
  }
  return chosen;
}

template std::vector<Variant> choose_variants(const Context&, const Method&, Subdomain<float>&,
                                              const Kernels<float>&, const TrialPass<float>&);
template std::vector<Variant> choose_variants(const Context&, const Method&, Subdomain<double>&,
                                              const Kernels<double>&, const TrialPass<double>&);

}  // namespace undula
