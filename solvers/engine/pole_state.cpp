#include "solvers/engine/pole_state.hpp"

#include <fmt/format.h>

namespace undula {
namespace {

template <class Real>
std::uint32_t counts_in(const Real* pack, int rows) {
  const auto any_in = [&](int row) {
    return std::any_of(pack + row * kPackWidth, pack + (row + 3) * kPackWidth,
                       [](Real value) { return value != 0; });
  };
  const int poles = (rows - PoleRows::kFirstPole) / PoleRows::kInPole;
  int resonant = poles;
  while (resonant > 0 && !any_in(PoleRows::of(resonant - 1, PoleRows::kRestoring))) --resonant;
  return PoleRun::counts_of(poles, resonant, poles > 0 && any_in(PoleRows::kScreening));
}

/// All that any rank has: a box of the points, and the most that a run holds.
struct Extent {
  Box points;
  int poles = 0;
  int resonant = 0;
  int screened = 0;
  int unused = 0;  ///< Leaves no padding, since its bytes are saved.
};

Extent extent_of(const Job& job, const Layout& layout, const std::vector<PoleRun>& runs) {
  const Box owned = job.decomposition.owned(job.communicator.rank());
  std::array<double, 9> most{};
  std::fill_n(most.begin(), 6, -kInfinity);
  for_each_point(owned, [&](const Index3& point) {
    const PoleRun& run = runs[run_of(layout, point)];
    if (run.poles() == 0) return;
    const std::array<Index, 9> here{-point[0],    -point[1],      -point[2],
                                    point[0] + 1, point[1] + 1,   point[2] + 1,
                                    run.poles(),  run.resonant(), run.screened() ? 1 : 0};
    for (std::size_t n = 0; n < most.size(); ++n) most[n] = std::max(most[n], static_cast<double>(here[n]));
  });
  job.communicator.max(most);
  Extent extent{{}, static_cast<int>(most[6]), static_cast<int>(most[7]), static_cast<int>(most[8])};
  for (int a = 0; a < 3 && extent.poles > 0; ++a)
    extent.points =
        extent.points.with_range(a, static_cast<Index>(-most[a]), static_cast<Index>(most[3 + a]));
  return extent;
}

}  // namespace

template <class Real>
PoleState<Real>::PoleState(const Job& job, const StateLayout& layout, const PackedCoefficients<Real>& painted)
    : job_(job), layout_(layout) {
  std::vector<PoleRun> runs(painted.pack_of_run.size());
  Index rows = 0;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const std::uint32_t pack = painted.pack_of_run[n];
    const bool as_before =
        n > 0 && pack == painted.pack_of_run[n - 1] && painted.rows_of_run[n] == painted.rows_of_run[n - 1];
    runs[n] = {static_cast<std::uint32_t>(rows),
               as_before ? runs[n - 1].counts
                         : counts_in(&painted.packs[Index{pack} * kPackWidth], painted.rows_of_run[n])};
    rows += runs[n].rows();
  }
  if (rows > std::numeric_limits<std::uint32_t>::max())
    throw std::runtime_error("one rank has too many dispersive cells to number; use more ranks");
  runs_ = {job.backend, runs};
  values_ = {job.backend, rows * kPackWidth * layout.parts};
}

template <class Real>
void PoleState<Real>::clear() {
  values_.fill_with_zeros();
}

/// Runs depend on the ranks, so each point's values are saved by its index, with zeros for what it lacks.
template <class Real>
void PoleState<Real>::keep_state(Archive& archive) {
  const Layout& layout = layout_.field;
  const std::vector<PoleRun> runs = runs_.download(0, runs_.size());
  std::vector<Real> copy = values_.download(0, job_.backend.on_host() ? 0 : values_.size());
  Real* values = copy.empty() ? values_.data() : copy.data();
  Extent extent = archive.loading() ? Extent{} : extent_of(job_, layout, runs);
  archive.common("poles/extent", &extent);
  const Box mine = intersection(extent.points, job_.decomposition.owned(job_.communicator.rank()));

  // `row_in` gives -1 for a run without it.
  const auto keep = [&](const std::string& name, const std::function<int(const PoleRun&)>& row_in) {
    for (int n = 0; n < 3 * layout_.parts; ++n) {
      archive.array(fmt::format("poles/{}/{}", name, n), mine, sizeof(Real),
                    [&](const Box& piece, void* dense) {
                      Real* next = static_cast<Real*>(dense);
                      for_each_point(piece, [&](const Index3& point) {
                        const PoleRun& run = runs[run_of(layout, point)];
                        const int row = row_in(run);
                        const Index place = n / 3 * values_in_part() +
                                            (Index{run.first_row} + row + n % 3) * kPackWidth +
                                            layout.from_first_point(point)[0] % kPackWidth;
                        if (!archive.loading()) *next = row < 0 ? 0 : values[place];
                        if (archive.loading() && row >= 0) values[place] = *next;
                        ++next;
                      });
                    });
    }
  };
  if (extent.screened != 0) keep("screening", [](const PoleRun& run) { return run.screened() ? 0 : -1; });
  for (int pole = 0; pole < extent.poles; ++pole) {
    keep(fmt::format("current{}", pole),
         [&](const PoleRun& run) { return pole < run.poles() ? run.current_row(pole) : -1; });
    if (pole < extent.resonant)
      keep(fmt::format("charge{}", pole),
           [&](const PoleRun& run) { return pole < run.resonant() ? run.charge_row(pole) : -1; });
  }
  if (archive.loading() && !copy.empty()) job_.backend.upload(values_.data(), values, values_.bytes());
}

template class PoleState<float>;
template class PoleState<double>;

}  // namespace undula
