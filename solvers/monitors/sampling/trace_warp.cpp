#include "solvers/monitors/sampling/trace_warp.hpp"

#include "solvers/core/share_out.hpp"

namespace undula {
namespace {

/// The stages of a block, with their tables in a back end's memory.
class DeviceStages {
 public:
  DeviceStages(Backend& backend, const WarpStages& on_host)
      : reversed_(backend, std::vector(on_host.fft.reversed, on_host.fft.reversed + on_host.fft.half)),
        turns_(backend, std::vector(on_host.fft.turns, on_host.fft.turns + on_host.fft.half)),
        lines_(backend, std::vector(on_host.lines, on_host.lines + on_host.line_count)),
        stages_(on_host) {
    stages_.fft.reversed = reversed_.data();
    stages_.fft.turns = turns_.data();
    stages_.lines = lines_.data();
  }

  const WarpStages& operator*() const { return stages_; }

 private:
  Buffer<Index> reversed_;
  Buffer<FftLine<double>> turns_;
  Buffer<WarpLine> lines_;
  WarpStages stages_;
};

/// The shots of a survey share those of all but very late blocks, whose tables are large.
std::vector<std::shared_ptr<const DeviceStages>> stages_of(const Context& context, const TimeWarp& warp,
                                                           const std::vector<WarpBlock>& blocks) {
  constexpr Index kLatestShared = 1 << 15;
  std::vector<std::shared_ptr<const DeviceStages>> all;
  for (const WarpBlock& block : blocks)
    all.push_back(context.among_shots->find<DeviceStages>("warp", std::pair(warp, block.first)));
  std::vector<std::optional<TimeWarp::Transform>> missing(all.size());
  if (std::ranges::count(all, nullptr) == 0) return all;
  share_out(std::ssize(all), [&](Index n) {
    if (!all[n]) missing[n].emplace(warp, blocks[n]);
  });
  for (std::size_t n = 0; n < all.size(); ++n) {
    if (all[n]) continue;
    all[n] = std::make_shared<const DeviceStages>(context.backend, missing[n]->stages());
    if (context.scenario.runs() > 1 && blocks[n].first < kLatestShared)
      context.among_shots->keep("warp", std::pair(warp, blocks[n].first), all[n]);
  }
  return all;
}

}  // namespace

template <class Real>
Records<Real> TraceWarp<Real>::add(const Records<Real>& samples, Index end, bool last) {
  make_room_for(samples.count);
  if (!samples.values.empty())
    context_.backend.copy(held_from(held_count_), samples.values.data(), samples.values.size_bytes());
  held_count_ += samples.count;
  std::vector<WarpBlock> ready;
  WarpBlock next = block_;
  for (; block_.from + held_count_ >= next.to || (last && divide_up(next.first, stride_) < end);
       next = warp_.block_holding(next.end)) {
    if (points_ > 0 && divide_up(next.first, stride_) < end) ready.push_back(next);
  }
  const Index first = divide_up(block_.first, stride_);
  const Index count = std::max<Index>(std::min(divide_up(next.first, stride_), end) - first, 0);
  if (records_.size() < count * points_) {
    records_ = {};
    records_ = {context_.backend, count * points_};
  }
  for (const auto& stages : stages_of(context_, warp_, ready)) {
    const WarpBlock& block = (**stages).block;
    const Index skipped = std::min(block.from - block_.from, held_count_);
    const Index first_record = divide_up(block.first, stride_);
    context_.backend.run(WarpTraces<Real>{
        points_, **stages, std::min(held_count_ - skipped, block.to - block.from), held_from(skipped),
        stride_, first_record, std::min(divide_up(block.end, stride_), end) - first_record,
        records_.data() + (first_record - first) * points_});
  }
  const Index dropped = std::min(next.from - block_.from, held_count_);
  dropped_ += dropped;
  held_count_ -= dropped;
  block_ = next;
  return {count, std::span(records_.data(), count * points_)};
}

template <class Real>
void TraceWarp<Real>::make_room_for(Index samples) {
  if ((dropped_ + held_count_ + samples) * points_ <= held_.size()) return;
  Buffer<Real> larger(context_.backend, (held_count_ + samples) * 3 / 2 * points_);
  if (held_count_ > 0)
    context_.backend.copy(larger.data(), held_from(0), held_count_ * points_ * sizeof(Real));
  held_ = std::move(larger);
  dropped_ = 0;
}

template <class Real>
void TraceWarp<Real>::keep_state(Archive& archive, const std::string& name, const Channel<Real>& channel) {
  std::array<Index, 2> counts{block_.first, held_count_};
  archive.common(name + "counts", counts.data(), counts.size());
  block_ = warp_.block_holding(counts[0]);
  make_room_for(counts[1] - held_count_);
  held_count_ = counts[1];
  channel.keep(archive, name + "held", context_.backend, held_from(0), held_count_);
}

double bytes_of_warping(const Scenario& scenario, const MonitorRequest& request, double points) {
  if (!is_warped(scenario, request)) return 0;
  const double interval = steps_between_warped_samples(scenario, request);
  const TimeWarp warp(scenario, TimeWarp::Direction::out_of_steps, {interval});
  const auto last = static_cast<Index>(static_cast<double>(scenario.likely_steps()) / interval);
  const WarpBlock block = warp.block_holding(last);
  // Its room grows by a half at a time, and it has the records besides.
  return 3 * points * static_cast<double>((block.to - block.from) * scenario.bytes_per_value());
}

template class TraceWarp<float>;
template class TraceWarp<double>;

}  // namespace undula
