#include "job/stepping/model_gradient.hpp"

#include <numeric>

#include "job/stepping/gradient_aids.hpp"
#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/core/share_out.hpp"
#include "solvers/gradient/initial_slopes.hpp"

namespace undula {
namespace {

/// Only the part above a mirror is stepped, and stands for both. So a sample and its image share their
/// slopes. They are in its own order.
void share_across_mirrors(const Grid& grid, const Model& model, std::vector<double>& slopes) {
  const Box all{{}, model.samples->shape()};
  const Index3 strides = model.samples->own_strides();
  for (int a = 0; a < 3; ++a) {
    if (!grid[a].mirrored || std::abs(model.region.center()[a] - grid[a].min) > 1e-3 * grid[a].spacing())
      continue;
    for_each_point(all.with_range(a, 0, all.high[a] / 2), [&](const Index3& sample) {
      Index3 image = sample;
      image[a] = all.high[a] - 1 - sample[a];
      slopes[offset_at(sample, strides)] = slopes[offset_at(image, strides)] =
          std::midpoint(slopes[offset_at(sample, strides)], slopes[offset_at(image, strides)]);
    });
  }
}

/// From the slopes by a property, with x fastest, to those by what its user's array holds, in that one's
/// order.
std::vector<double> as_stored(const Model& model, std::vector<double> slopes) {
  const Box all{{}, model.samples->shape()};
  for (const Box& block : blocks_of(all)) {
    std::vector<double> stored(block.size());
    model.samples->read(block, stored);
    share_out_points(block, [&](const Index3& sample) {
      const double value = stored[place_in(block, sample)];
      const double step = value != 0 ? 1e-5 * value : 1;
      // An infinite Q is no loss, and stays so.
      slopes[place_in(all, sample)] *=
          std::isinf(value)
              ? 0
              : (model.to_property(value + step) - model.to_property(value - step)) / (2 * step);
    });
  }
  return in_own_order(model, std::move(slopes));
}

/// Null if the key has not gone by way of a DeviceChain.
const DeviceSlopes* device_slopes_of(const MediumSlopes& slopes, const GradientRequest::Key& key) {
  const int property = node_property_of(key);
  return property < std::ssize(slopes.on_device) && slopes.on_device[property] ? &*slopes.on_device[property]
                                                                               : nullptr;
}

/// The same for such slopes, whose `values` lie with `all` in some back end's memory. That holds zeros.
void write_as_stored(const Context& context, const MediumSlopes& slopes, const GradientRequest::Key& key,
                     Backend& backend, const Numbers& values, const Numbers& all) {
  const Model& model = model_of(context.scenario, key);
  const Index3 strides = model.samples->own_strides();
  const auto add = [&](const Box& samples, const Numbers& some) {
    const Index first = offset_at(samples.low, strides);
    backend.run(CopyNumbers{samples.size(), samples.extents(), some, dense_strides(samples.extents()),
                            all.part(first, all.size - first), strides, model.scale, true});
  };
  add(device_slopes_of(slopes, key)->samples, values);
  Buffer<double> one(backend, 1);
  for (const auto& [sample, slope] : slopes_through_sources(context.scenario, context.physics, slopes, key)) {
    one.upload({slope});
    add(Box::of(point_in({{}, model.samples->shape()}, sample)), one.numbers());
  }
  backend.synchronize();
}

}  // namespace

std::vector<double> by_model(const Context& context, AdjointRuns& runs, const GradientRequest::Key& key) {
  const Scenario& scenario = context.scenario;
  const Model& model = model_of(scenario, key);
  const MediumSlopes& slopes = runs.slopes();
  std::vector<double> values;
  if (const DeviceSlopes* on_device = device_slopes_of(slopes, key)) {
    CpuBackend host(InstructionSet::portable);
    const Buffer<double> own(host, on_device->values.size());
    if (own.size() > 0) context.backend.download(own.data(), on_device->values.data(), own.bytes());
    values = large_zeros(Box{{}, model.samples->shape()}.size());
    write_as_stored(context, slopes, key, host, own.numbers(),
                    Numbers::at(values.data(), std::ssize(values)));
  } else {
    values = as_stored(model,
                       scenario.initial
                           ? slopes_by_initial_samples(scenario, slopes.initial, slopes.coefficients.points)
                           : slopes_by_samples(scenario, context.physics, runs.coefficients(), slopes, key));
  }
  share_across_mirrors(scenario.grid, model, values);
  return values;
}

std::shared_ptr<DeviceArray> by_model_on_device(const Context& context, AdjointRuns& runs,
                                                const GradientRequest::Key& key) {
  const DeviceArray* model = model_of(context.scenario, key).samples->on_device();
  const DeviceSlopes* slopes = device_slopes_of(runs.slopes(), key);
  if (model == nullptr || slopes == nullptr || !model->lies_with(context.backend)) return nullptr;
  auto result =
      std::make_shared<DeviceArray>(model->keeper(), model->numbers().size, model->numbers().are_doubles);
  context.backend.zero(result->numbers().data, result->numbers().bytes());
  write_as_stored(context, runs.slopes(), key, context.backend, slopes->values.numbers(), result->numbers());
  return result;
}

}  // namespace undula
