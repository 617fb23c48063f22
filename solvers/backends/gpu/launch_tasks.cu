#include <utility>

#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/reduce.cuh"
#include "solvers/core/overloaded.hpp"

namespace undula::gpu {
namespace {

constexpr int kThreads = 256;

template <class EachItem>
__global__ void for_each_item(const EachItem task) {
  const Index n = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (n < task.count) task(n);
}

/// The same task of several tracks; a kernel's arguments may take 4 KB.
template <class EachItem>
using Several = std::array<EachItem, std::min<std::size_t>(kMostTracks, 4000 / sizeof(EachItem))>;

template <class EachItem>
__global__ void for_each_item_abreast(UNDULA_READ_IN_PLACE Several<EachItem> tasks) {
  const Index n = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (n < tasks[blockIdx.y].count) tasks[blockIdx.y](n);
}

/// A thread reads all its values before it writes any, and so waits for memory only once.
template <class Real>
__device__ __forceinline__ void copy_chunk(const CopyBoxes<Real>& task) {
  const BoxChunk& chunk = task.chunks[blockIdx.x];
  const unsigned line = threadIdx.x / chunk.extents[0];
  const unsigned i = threadIdx.x - line * chunk.extents[0];
  const unsigned box = line & (chunk.boxes - 1);
  const unsigned j = line >> (chunk.boxes - 1);
  const int planes = chunk.extents[2];
  if (static_cast<int>(j) >= chunk.extents[1]) return;
  const Real* source = task.source + chunk.from[box] + i * chunk.from_stride[0] + j * chunk.from_stride[1];
  Real* target = task.target + chunk.to[box] + i * chunk.to_stride[0] + j * chunk.to_stride[1];
  const Index from_plane = chunk.from_stride[2];
  const Index to_plane = chunk.to_stride[2];
  const auto factor = static_cast<Real>(chunk.factor[box]);
  std::array<Real, BoxChunk::kPlanes> values;
  UNDULA_UNROLL
  for (int k = 0; k < BoxChunk::kPlanes; ++k, source += from_plane) values[k] = k < planes ? *source : 0;
  UNDULA_UNROLL
  for (int k = 0; k < BoxChunk::kPlanes; ++k, target += to_plane) {
    if (k < planes) *target = factor * values[k];
  }
}

template <class Real>
UNDULA_KERNEL(BoxChunk::kThreads, 4)
copy_boxes(const CopyBoxes<Real> task) {
  copy_chunk(task);
}

UNDULA_KERNEL(BoxChunk::kThreads, 4)
copy_boxes_abreast(UNDULA_READ_IN_PLACE Several<CopyBoxes<float>> tasks) {
  if (blockIdx.x < tasks[blockIdx.y].chunk_count) copy_chunk(tasks[blockIdx.y]);
}

constexpr int kStagedLines = 64;
constexpr int kLongestStagedLine = 60;

/// Lines along rows go through shared memory, so that neighbouring threads touch neighbouring values.
template <class Real>
UNDULA_KERNEL(kThreads, 4)
smooth_rows(const SmoothLines<Real> task) {
  constexpr int kMargin = 2;
  constexpr int kTogether = 32;
  __shared__ Real lines[kStagedLines][kLongestStagedLine + 2 * kMargin + 1];
  __shared__ Real* starts[kStagedLines];
  const Index first = Index{blockIdx.x} * kStagedLines;
  const auto count = static_cast<unsigned>(std::min(task.count - first, Index{kStagedLines}));
  const auto length = static_cast<int>(task.length);
  if (threadIdx.x < count) starts[threadIdx.x] = task.start_of(first + threadIdx.x);
  __syncthreads();
  const auto for_each_point = [&](int margin, const auto& work) {
    for (auto i = static_cast<int>(threadIdx.x % kTogether) - margin; i < length + margin; i += kTogether) {
      UNDULA_UNROLL
      for (int turn = 0; turn < kStagedLines; turn += kThreads / kTogether) {
        const unsigned line = turn + threadIdx.x / kTogether;
        if (line < count) work(lines[line][kMargin + i], starts[line][i]);
      }
    }
  };
  for_each_point(kMargin, [](Real& staged, const Real& stored) { staged = stored; });
  __syncthreads();
  if (threadIdx.x < count)
    task.smooth_alone(lines[threadIdx.x] + kMargin, task.table_of(first + threadIdx.x));
  __syncthreads();
  for_each_point(0, [](const Real& staged, Real& stored) { stored = staged; });
}

struct BlockOfThreads {
  template <class Work>
  UNDULA_INLINE void for_each([[maybe_unused]] Index count, [[maybe_unused]] const Work& work) const {
#if defined(__CUDA_ARCH__) || defined(__AMDGCN__)
    for (Index n = threadIdx.x; n < count; n += blockDim.x) work(n);
    __syncthreads();
#endif
  }
};

template <class Real>
__global__ void warp_traces(const WarpTraces<Real> task, FftLine<double>* room) {
  for (Index trace = blockIdx.x; trace < task.count; trace += gridDim.x)
    task.take(BlockOfThreads{}, trace, room + blockIdx.x * task.stages.room());
}

constexpr int kThreadsOfAPair = 512;

template <class Real>
UNDULA_KERNEL(kThreadsOfAPair, 1)
inject_and_sample(const Inject<Real> inject, const Sample<Real> sample) {
  if (threadIdx.x < inject.count) inject(threadIdx.x);
  __syncthreads();
  for (Index n = threadIdx.x; n < sample.count; n += kThreadsOfAPair) sample(n);
}

template <class Real>
bool is_small_injection(const Task& task) {
  const auto* inject = std::get_if<Inject<Real>>(&task);
  return inject != nullptr && inject->count <= kThreadsOfAPair;
}

/// Returns false unless one block can take both at no loss.
template <class Real>
bool launch_as_a_pair(const Task& first, const Task& second, Stream stream) {
  constexpr Index kMostReads = 1 << 15;
  const auto* inject = std::get_if<Inject<Real>>(&first);
  const auto* sample = std::get_if<Sample<Real>>(&second);
  if (inject == nullptr || sample == nullptr || sample->count > 4 * kThreadsOfAPair ||
      sample->count * sample->taps[0].width * sample->taps[1].width * sample->taps[2].width > kMostReads)
    return false;
  inject_and_sample<<<1, kThreadsOfAPair, 0, stream>>>(*inject, *sample);
  return true;
}

template <class EachItem>
void launch(const EachItem& task, Stream stream) {
  for_each_item<<<static_cast<unsigned>(divide_up(task.count, kThreads)), kThreads, 0, stream>>>(task);
}

template <class Real>
void launch(const SmoothLines<Real>& task, Stream stream) {
  if (task.stride == 1 && task.length <= kLongestStagedLine) {
    smooth_rows<<<static_cast<unsigned>(divide_up(task.count, kStagedLines)), kThreads, 0, stream>>>(task);
  } else {
    for_each_item<<<static_cast<unsigned>(divide_up(task.count, kThreads)), kThreads, 0, stream>>>(task);
  }
}

template <class Real>
void launch(const CopyBoxes<Real>& task, Stream stream) {
  copy_boxes<<<static_cast<unsigned>(task.chunk_count), BoxChunk::kThreads, 0, stream>>>(task);
}

template <class EachItem>
void launch_several(std::span<const EachItem* const> tasks, Stream stream) {
  Several<EachItem> several{};
  while (!tasks.empty()) {
    const auto count = static_cast<unsigned>(std::min(tasks.size(), several.size()));
    Index blocks = 0;
    for (unsigned n = 0; n < count; ++n) {
      several[n] = *tasks[n];
      if constexpr (std::is_same_v<EachItem, CopyBoxes<float>>) {
        blocks = std::max(blocks, several[n].chunk_count);
      } else {
        blocks = std::max(blocks, divide_up(several[n].count, kThreads));
      }
    }
    const dim3 grid(static_cast<unsigned>(blocks), count);
    if constexpr (std::is_same_v<EachItem, CopyBoxes<float>>) {
      copy_boxes_abreast<<<grid, BoxChunk::kThreads, 0, stream>>>(several);
    } else {
      for_each_item_abreast<EachItem><<<grid, kThreads, 0, stream>>>(several);
    }
    tasks = tasks.subspan(count);
  }
}

/// Returns false unless the task is of one of the kinds, which are those that come in every step.
template <template <class> class... Kinds>
bool launch_abreast_if_one_of(const GpuBackend& backend, const Task& task) {
  const auto launch_if_held = [&]<class Kind>(const Kind* kind) {
    if (kind != nullptr) backend.launch_abreast<Kind, launch_several<Kind>>(*kind);
    return kind != nullptr;
  };
  return (launch_if_held(std::get_if<Kinds<float>>(&task)) || ...);
}

}  // namespace

void GpuBackend::launch_held_work() const {
  // Whatever comes next checks these launches too.
  tracks_.launch_all(streams_[static_cast<int>(in_use_)]);
  if (!held_task_) return;
  const Task task = *std::exchange(held_task_, std::nullopt);
  if (const auto* inject = std::get_if<Inject<float>>(&task))
    launch(*inject, streams_[static_cast<int>(in_use_)]);
  if (const auto* inject = std::get_if<Inject<double>>(&task))
    launch(*inject, streams_[static_cast<int>(in_use_)]);
}

template <class Real>
void GpuBackend::warp(const WarpTraces<Real>& task) {
  // The cache holds as much.
  constexpr Index kUsualRoom = Index{1} << 20;
  const Index room = task.stages.room();
  if (room_to_warp_.size() < room) room_to_warp_ = {*this, std::max(room, kUsualRoom)};
  const auto blocks = static_cast<unsigned>(std::min(task.count, room_to_warp_.size() / room));
  warp_traces<<<blocks, kThreads, 0, stream()>>>(task, room_to_warp_.data());
}

void GpuBackend::run(const Task& task) {
  if (std::visit([](const auto& kind) { return kind.count == 0; }, task)) return;
  if (tracks_.in_use() &&
      launch_abreast_if_one_of<Inject, Sample, SampleSums, Scatter, Gather, Accumulate, CopyBoxes, Amend,
                               SmoothLines, KeepSample, CorrelateSample, StretchField, AddSquares>(*this,
                                                                                                   task))
    return;
  const Stream in_use = streams_[static_cast<int>(in_use_)];
  if (held_task_ && (launch_as_a_pair<float>(*held_task_, task, in_use) ||
                     launch_as_a_pair<double>(*held_task_, task, in_use))) {
    held_task_.reset();
  } else if (!tracks_.in_use() && (is_small_injection<float>(task) || is_small_injection<double>(task))) {
    launch_held_work();
    held_task_ = task;
  } else {
    std::visit(Overloaded{[&](const WarpTraces<float>& kind) { warp(kind); },
                          [&](const WarpTraces<double>& kind) { warp(kind); },
                          [&](const auto& kind) { launch(kind, stream()); }},
               task);
  }
  check_launch();
}

void GpuBackend::reduce(const Reduction& reduction, double* result) {
  std::visit([&](const auto& kind) { launch_reduction(*this, kind, result); }, reduction);
}

}  // namespace undula::gpu
