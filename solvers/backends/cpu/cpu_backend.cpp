#include "solvers/backends/cpu/cpu_backend.hpp"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <new>

#include <omp.h>

#include "solvers/backends/cpu/host_memory.hpp"
#include "solvers/backends/cpu/reduce.hpp"
#include "solvers/backends/cpu/warp_traces.hpp"
#include "solvers/core/huge_pages.hpp"
#include "solvers/core/text/figures.hpp"

namespace undula {
namespace {

/// Gives each thread one stretch of the bytes, as a sweep does, so that pages land near their user.
template <class Work>
void share_bytes(std::size_t bytes, Work&& work) {
#pragma omp parallel num_threads(threads_for(static_cast <Index>(bytes / 64)))
  {
    const std::size_t each = divide_up(static_cast<Index>(bytes), omp_get_num_threads());
    const std::size_t first = std::min(bytes, each * omp_get_thread_num());
    work(first, std::min(each, bytes - first));
  }
}

template <class EachItem>
void execute_each(const EachItem& task) {
  // An item costs about as much as stepping this many points.
  constexpr Index kCost = 8;
#pragma omp parallel num_threads(threads_for(kCost* task.count))
  {
    const FlushSubnormals flush;
#pragma omp for schedule(static) nowait
    for (Index n = 0; n < task.count; ++n) task(n);
  }
}

template <class EachItem>
void execute(const EachItem& task) {
  execute_each(task);
}

template <class Real>
void execute(const MoveTaps<Real>& task) {
#pragma omp parallel for schedule(static) num_threads(threads_for(task.count))
  for (Index n = 0; n < task.count; n += kPackWidth)
    std::copy_n(task.source_of(n), kPackWidth, task.target_of(n));
}

template <class Real>
void execute(const Resample<Real>& task) {
  constexpr int kTogether = 16;
  const Index groups = divide_up(task.points, kTogether);
  const Index records = task.count / task.points;
#pragma omp parallel num_threads(threads_for(task.count* task.taps))
  {
    const FlushSubnormals flush;
#pragma omp for schedule(static) nowait
    for (Index n = 0; n < groups * records; ++n) {
      // A group's samples stay in the cache for all its records.
      const Index first = n / records * kTogether;
      if (first + kTogether <= task.points) {
        task.template add_to<kTogether>(n % records, first);
      } else {
        for (Index point = first; point < task.points; ++point) task.template add_to<1>(n % records, point);
      }
    }
  }
}

/// The same arithmetic for a line along a row, in an order that vectorises.
template <class Real>
void smooth_row(const SmoothLines<Real>& task, Real* point, const Real* table, std::vector<Real>& bends) {
  const Index length = task.length;
  Real* bend = bends.data();
#pragma omp simd
  for (Index n = 0; n < length + 2; ++n) bend[n] = table[n] * ((point[n - 2] + point[n]) - 2 * point[n - 1]);
#pragma omp simd
  for (Index n = 0; n < length; ++n)
    point[n] -= table[length + 2 + n] * ((bend[n] + bend[n + 2]) - 2 * bend[n + 1]);
}

template <class Real>
void execute(const SmoothLines<Real>& task) {
  constexpr int kTogether = 16;
  const Index lines = task.extents[0];
  const Index pieces = divide_up(lines, kTogether);
#pragma omp parallel num_threads(threads_for(task.count* task.length))
  {
    const FlushSubnormals flush;
    std::vector<Real> bends(task.length + 2);
#pragma omp for schedule(static) nowait
    for (Index n = 0; n < task.count / lines * pieces; ++n) {
      const Index first = n % pieces * kTogether;
      const Index row = n / pieces;
      if (task.strides[0] == 1 && first + kTogether <= lines) {
        task.template smooth<kTogether>(first, row);
        continue;
      }
      for (Index line = first; line < std::min(first + kTogether, lines); ++line) {
        if (task.stride == 1) {
          smooth_row(task, task.start_of(line, row), task.tables[row / task.extents[1]], bends);
        } else {
          task.template smooth<1>(line, row);
        }
      }
    }
  }
}

/// The same sums, in an order that vectorises.
template <class Real>
void execute(const TransformRecords<Real>& task) {
#pragma omp parallel for schedule(static) num_threads(threads_for(task.count* task.records))
  for (Index n = 0; n < task.values_in_record; ++n) {
    double* totals = task.totals + n * task.parts;
    for (Index record = 0; record < task.records; ++record) {
      const double value = task.values[record * task.values_in_record + n];
      const double* phasors = task.phasors + record * task.parts;
#pragma omp simd
      for (int part = 0; part < task.parts; ++part) totals[part] += value * phasors[part];
    }
  }
}

template <class Real>
void execute(const CopyBoxes<Real>& task) {
  constexpr Index kRowsAhead = 16;
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(task.count > 1 ? task.points : 0))
  for (Index n = 0; n < task.count; ++n) {
    const BoxCopy& box = task.boxes[n];
    for (Index k = 0; k < box.extents[2]; ++k) {
      for (Index j = 0; j < box.extents[1]; ++j) {
        // Across a wall or a cut in the rows, every one is a line of its own in memory.
        __builtin_prefetch(task.source + box.from + (j + kRowsAhead) * box.from_stride[1] +
                           k * box.from_stride[2]);
        __builtin_prefetch(task.target + box.to + (j + kRowsAhead) * box.to_stride[1] + k * box.to_stride[2],
                           1);
        box.copy_row(j, k, task.source, task.target);
      }
    }
  }
}

/// Takes the points of a task's box a row at a time, which spares dividing for each.
template <class OfABox>
void execute_by_rows(const OfABox& task) {
  const Index length = task.box.extents[0];
#pragma omp parallel num_threads(threads_for(task.count))
  {
    const FlushSubnormals flush;
    const OfABox own = task;
#pragma omp for schedule(static) nowait
    for (Index first = 0; first < own.count; first += length) {
      const Index offset = own.box.offset_of(first);
      for (Index n = 0; n < length; ++n) own.take(first + n, offset + n);
    }
  }
}

template <class Real>
void execute(const KeepSample<Real>& task) {
  if (task.count > 0) execute_by_rows(task);
}

template <class Real>
void execute(const CorrelateSample<Real>& task) {
  if (task.count > 0) task.list == nullptr ? execute_by_rows(task) : execute_each(task);
}

/// The same filters for the points [first, end) of the list, which follow each other in a row. Each axis has
/// an array of memories to itself here.
template <class Real>
void stretch_along_row(const StretchField<Real>& task, Index first, Index end, Real* values) {
  const std::array<unsigned, 3> point = task.box.point_of(task.list[first]);
  const Real* plain = task.field + task.box.offset_of(point);
  const StretchFilter<Real>* along = task.filters[0] + point[0];
  const Index length = end - first;
#pragma omp simd
  for (Index n = 0; n < length; ++n) values[n] = along[n](plain[n], task.memories[first + n]);
  for (const int axis : {1, 2}) {
    const StretchFilter<Real> filter = task.filters[axis][point[axis]];
    Real* memories = task.memories + axis * task.count + first;
    if (filter.gain == 0) continue;
#pragma omp simd
    for (Index n = 0; n < length; ++n) values[n] = filter(values[n], memories[n]);
  }
  for (Index n = 0; n < length && task.excess != nullptr; ++n) task.excess[first + n] = values[n] - plain[n];
}

template <class Real>
void execute(const StretchField<Real>& task) {
  constexpr Index kInTurn = 1024;
#pragma omp parallel num_threads(threads_for(task.count))
  {
    const FlushSubnormals flush;
    std::array<Real, kInTurn> values;
#pragma omp for schedule(static) nowait
    for (Index begin = 0; begin < task.count; begin += kInTurn) {
      const Index last = std::min(begin + kInTurn, task.count);
      for (Index first = begin, end = 0; first < last; first = end) {
        const unsigned number = task.list[first];
        end = std::min<Index>(first + task.box.extents[0] - number % task.box.extents[0], last);
        // Unless the whole row lies in a layer, the list leaves out its middle.
        if (task.list[end - 1] != number + (end - 1 - first)) {
          for (end = first + 1; task.list[end] == number + (end - first);) ++end;
        }
        stretch_along_row(task, first, end, values.data());
      }
    }
  }
}

/// Takes the items of a task a block of a history at a time. Each costs as much as stepping so many points.
template <class Work>
void for_each_history_block(Index count, Index cost, const Work& work) {
#pragma omp parallel num_threads(threads_for(cost* count))
  {
    const FlushSubnormals flush;
#pragma omp for schedule(static) nowait
    for (Index n = 0; n < count; n += kInHistoryBlock) work(n);
  }
}

template <class Real>
void execute(const TransformHistories<Real>& task) {
  for_each_history_block(task.count, task.lines,
                         [&](Index n) { task.template transform<kInHistoryBlock>(n); });
}

template <class Real>
void execute(const MultiplyTransforms<Real>& task) {
  for_each_history_block(task.count, 1, [&](Index n) { task.template add_to<kInHistoryBlock>(n); });
}

template <class Real>
void execute(const WarpTraces<Real>& task) {
  cpu::warp_traces(task);
}

class HostMoment final : public Moment {
 public:
  void mark() override { time_ = std::chrono::steady_clock::now(); }
  double seconds_after(const Moment& other) const override {
    return std::chrono::duration<double>(time_ - dynamic_cast<const HostMoment&>(other).time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

}  // namespace

std::unique_ptr<Moment> CpuBackend::make_moment() { return std::make_unique<HostMoment>(); }

std::string CpuBackend::description() const {
  return std::string(name_of(set_)) + ", " + counted(omp_get_max_threads(), "thread");
}

void* CpuBackend::allocate(std::size_t bytes, Memory /*memory*/) {
  constexpr std::size_t kHugePage = 2U << 20U;
  const bool large = bytes >= 4 * kHugePage;
  void* data = nullptr;
  if (posix_memalign(&data, large ? kHugePage : kPackWidth * sizeof(double), bytes) != 0)
    throw std::bad_alloc();
  // A sweep streams through dozens of arrays at once, which small pages would make slow.
  ask_for_huge_pages(data, bytes);
  held_bytes_ += bytes;
  return data;
}

void CpuBackend::release(void* data, std::size_t bytes, Memory /*memory*/) noexcept {
  std::free(data);
  held_bytes_ -= bytes;
}

double CpuBackend::free_bytes() const { return free_host_bytes(); }
double CpuBackend::peak_bytes() const { return peak_host_bytes(); }

void CpuBackend::zero(void* data, std::size_t bytes) {
  share_bytes(bytes, [&](std::size_t first, std::size_t count) {
    std::memset(static_cast<char*>(data) + first, 0, count);
  });
}

void CpuBackend::copy(void* to, const void* from, std::size_t bytes) {
  share_bytes(bytes, [&](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
  });
}

void CpuBackend::run(const Task& task) {
  std::visit(
      [](const auto& kind) {
        if (kind.count > 0) execute(kind);
      },
      task);
}

void CpuBackend::reduce(const Reduction& reduction, double* result) {
  *result = std::visit([](const auto& kind) { return cpu::reduce(kind); }, reduction);
}

}  // namespace undula
