#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/reduce.cuh"

namespace undula::gpu {
namespace {

constexpr int kThreads = 256;

template <class EachItem>
__global__ void for_each_item(const EachItem task) {
  const Index n = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (n < task.count) task(n);
}

template <class Real>
__global__ void copy_boxes(const CopyBoxes<Real> task) {
  const BoxCopy box = task.boxes[blockIdx.y];
  const Index points = box.extents[0] * box.extents[1] * box.extents[2];
  for (Index n = Index{blockIdx.x} * kThreads + threadIdx.x; n < points; n += Index{gridDim.x} * kThreads) {
    const Index row = n / box.extents[0];
    const Index i = n - row * box.extents[0];
    const Index k = row / box.extents[1];
    const Index j = row - k * box.extents[1];
    task.target[box.to + i * box.to_stride[0] + j * box.to_stride[1] + k * box.to_stride[2]] =
        static_cast<Real>(box.factor) *
        task.source[box.from + i * box.from_stride[0] + j * box.from_stride[1] + k * box.from_stride[2]];
  }
}

template <class EachItem>
void launch(const EachItem& task, Stream stream) {
  for_each_item<<<static_cast<unsigned>(divide_up(task.count, kThreads)), kThreads, 0, stream>>>(task);
}

template <class Real>
void launch(const CopyBoxes<Real>& task, Stream stream) {
  constexpr Index kMostBlocksInABox = 64;  // most boxes are mere edges, whose other blocks would idle
  const dim3 blocks(std::min(divide_up(task.largest, kThreads), kMostBlocksInABox), task.count);
  copy_boxes<<<blocks, kThreads, 0, stream>>>(task);
}

}  // namespace

void GpuBackend::run(const Task& task) {
  std::visit(
      [this](const auto& kind) {
        if (kind.count > 0) launch(kind, stream_);
      },
      task);
  check_launch();
}

void GpuBackend::reduce(const Reduction& reduction, double* result) {
  std::visit([&](const auto& kind) { launch_reduction(*this, kind, result); }, reduction);
}

}  // namespace undula::gpu
