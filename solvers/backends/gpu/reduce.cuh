#pragma once

#include <algorithm>

#include "solvers/backends/gpu/gpu_backend.hpp"

namespace undula::gpu {

inline constexpr int kReductionThreads = 256;

/// Combines one value from each thread of a block; thread 0 gets the result.
template <class Reducer>
__device__ typename Reducer::Result combine_block(typename Reducer::Result mine) {
  __shared__ typename Reducer::Result results[kReductionThreads];
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  results[thread] = mine;
  for (unsigned half = kReductionThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) results[thread] = mine = Reducer::combine(mine, results[thread + half]);
  }
  return mine;
}

template <class Reducer>
__global__ void reduce_rows(const Reducer reducer, typename Reducer::Result* partial) {
  const Index rows = reducer.extents[1] * reducer.extents[2];
  typename Reducer::Result result{};
  for (Index row = blockIdx.x * blockDim.y + threadIdx.y; row < rows; row += gridDim.x * blockDim.y) {
    const Index j = row % reducer.extents[1];
    const Index k = row / reducer.extents[1];
    for (Index i = threadIdx.x; i < reducer.extents[0]; i += blockDim.x) {
      result = Reducer::combine(result, reducer(i, j, k));
    }
  }
  result = combine_block<Reducer>(result);
  if (threadIdx.x == 0 && threadIdx.y == 0) partial[blockIdx.x] = result;
}

template <class Reducer>
__global__ void reduce_partials(const typename Reducer::Result* partial, int count, double* total) {
  typename Reducer::Result result{};
  for (int n = static_cast<int>(threadIdx.x); n < count; n += kReductionThreads) {
    result = Reducer::combine(result, partial[n]);
  }
  result = combine_block<Reducer>(result);
  if (threadIdx.x == 0) *total = Reducer::finish(result);
}

template <class Reducer>
void launch_reduction(const GpuBackend& backend, const Reducer& reducer, double* total) {
  const dim3 threads(64, kReductionThreads / 64);
  const Index rows = reducer.extents[1] * reducer.extents[2];
  const auto blocks =
      static_cast<int>(std::clamp<Index>(divide_up(rows, threads.y), 1, GpuBackend::kReductionBlocks));
  auto* partial = static_cast<typename Reducer::Result*>(backend.partial_results());
  reduce_rows<<<blocks, threads, 0, backend.stream()>>>(reducer, partial);
  reduce_partials<Reducer><<<1, kReductionThreads, 0, backend.stream()>>>(partial, blocks, total);
  check_launch();
}

}  // namespace undula::gpu
