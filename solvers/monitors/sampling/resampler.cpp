#include "solvers/monitors/sampling/resampler.hpp"

namespace undula {
namespace {

Index most_records_at_once(const ResamplingFilter& filter, Index steps) {
  return filter.most_open_records() + filter.most_records_in(steps);
}

}  // namespace

template <class Real>
Resampler<Real>::Resampler(Backend& backend, const ResamplingFilter& filter, Index records, Index points,
                           Index most_steps)
    : backend_(backend),
      filter_(filter),
      records_(records),
      points_(points),
      open_(backend, filter.most_open_records() * points),
      next_open_(backend, open_.size()),
      finished_(backend, most_records_at_once(filter, most_steps) * points),
      weights_(backend, most_records_at_once(filter, most_steps) *
                            std::min(most_steps, filter.most_steps_in_record())),
      first_steps_(backend, most_records_at_once(filter, most_steps)) {}

template <class Real>
Records<Real> Resampler<Real>::add(const Real* samples, Index steps, bool last) {
  const Index steps_after = steps_taken_ + steps;
  Resample<Real> task{.points = points_,
                      .were_open = records_begun_ - records_written_,
                      .samples = samples,
                      .open = open_.data(),
                      .still_open = next_open_.data(),
                      .finished = finished_.data()};
  // Those past the end are begun too, since a longer run would go on with them.
  while (steps > 0 && filter_.has_begun(records_begun_, steps_after)) ++records_begun_;
  Index end = records_written_;
  while (end < std::min(records_begun_, records_) && (last || filter_.is_complete(end, steps_after))) ++end;

  task.count = (records_begun_ - records_written_) * points_;
  task.finishing = end - records_written_;
  if (task.count > 0) weigh(task, steps);
  backend_.run(task);
  std::swap(open_, next_open_);
  steps_taken_ = steps_after;
  records_written_ = end;
  return {task.finishing, std::span(finished_.data(), task.finishing * points_)};
}

template <class Real>
void Resampler<Real>::weigh(Resample<Real>& task, Index steps) {
  const Index records = records_begun_ - records_written_;
  task.taps = std::min(steps, filter_.most_steps_in_record());
  std::vector<Index> first_steps(records);
  for (Index n = 0; n < records; ++n)
    first_steps[n] =
        std::clamp<Index>(filter_.first_step_of(records_written_ + n) - steps_taken_, 0, steps - task.taps);
  first_steps_.upload(first_steps);
  for (Index& step : first_steps) step += steps_taken_;
  weights_.upload(filter_.weights(records_written_, first_steps, task.taps, !backend_.on_host()));
  task.first_step = first_steps_.data();
  task.weights = weights_.data();
}

template <class Real>
void Resampler<Real>::keep_state(Archive& archive, const std::string& name, const Channel<Real>& channel) {
  std::array<Index, 3> counts{steps_taken_, records_written_, records_begun_ - records_written_};
  archive.common(name + "/counts", counts.data(), counts.size());
  steps_taken_ = counts[0];
  records_written_ = counts[1];
  records_begun_ = counts[1] + counts[2];
  channel.keep(archive, name + "/open", backend_, open_.data(), counts[2]);
}

double bytes_of_resampling(const Series& series, Index points, double time_step) {
  const ResamplingFilter filter(series.interval / time_step);
  const Index steps = steps_to_buffer(series, points, time_step);
  const Index for_point = 2 * Index{sizeof(double)} * filter.most_open_records() +
                          series.bytes_per_value() * (steps + most_records_at_once(filter, steps));
  return static_cast<double>(points) * static_cast<double>(for_point);
}

template class Resampler<float>;
template class Resampler<double>;

}  // namespace undula
