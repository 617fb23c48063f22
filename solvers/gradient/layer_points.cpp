#include "solvers/gradient/layer_points.hpp"

namespace undula {

template <class Real>
LayerPoints<Real>::LayerPoints(const CorrelationSetting& setting, const Box& points) {
  Backend& backend = setting.context.backend;
  const Frame frame = choose_frame(setting.context.scenario.grid);
  const Index3 extents = frame.to_storage(points.extents());
  std::array<std::vector<char>, 3> is_damped;
  for (const Sensitivity::Channel& channel : setting.sensitivity.channels()) {
    auto& by_axis = filters_.emplace_back();
    for (int axis = 0; axis < 3 && !points.empty(); ++axis) {
      const int a = frame.grid_axis(axis);
      std::vector<StretchFilter<Real>> filters;
      is_damped[axis].resize(extents[axis]);
      for (Index n = 0; n < extents[axis]; ++n) {
        const LayerPoint& layer = setting.form.layer(channel.field, a, points.low[a] + n);
        filters.push_back({static_cast<Real>(layer.decay), static_cast<Real>(layer.gain)});
        if (layer.gain != 0) is_damped[axis][n] = 1;
      }
      by_axis[axis] = {backend, filters};
    }
  }
  if (points.empty()) return;
  UnfilledVector<unsigned> list;
  list.reserve(points.size());
  unsigned number = 0;
  for_each_point({{}, extents}, [&](const Index3& at) {
    if (is_damped[0][at[0]] + is_damped[1][at[1]] + is_damped[2][at[2]] > 0) list.push_back(number);
    ++number;
  });
  list_ = {backend, list};
}

template class LayerPoints<float>;
template class LayerPoints<double>;

}  // namespace undula
