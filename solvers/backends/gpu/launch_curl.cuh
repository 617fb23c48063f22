#pragma once

#include "solvers/backends/gpu/fused_tile.hpp"
#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/site.hpp"

namespace undula::gpu {

inline constexpr int kFusedThreads = kTileThreads;

template <class Scheme, Layers kLayers, class Real>
__device__ __forceinline__ void step_tile(const Sweep<Real>& sweep, const Tiling& tiling,
                                          SharedPlane<Real, kFusedThreads>* shared) {
  FusedThread<Scheme, Real, kLayers> thread(sweep, tiling, blockIdx.x, static_cast<int>(threadIdx.x));
  while (!thread.finished()) {
    auto& plane = shared[thread.plane() % 2];
    thread.first_half(plane);
    __syncthreads();
    thread.second_half(plane);
  }
}

template <class Scheme, class Real>
__global__ void __launch_bounds__(kFusedThreads, 2)
    fused_step(const __grid_constant__ Sweep<Real> sweep, const Tiling tiling) {
  // With two in turn, one barrier a plane is enough.
  __shared__ SharedPlane<Real, kFusedThreads> shared[2];
  if (is_plain(sweep, tiling, blockIdx.x)) {
    step_tile<Scheme, Layers::none>(sweep, tiling, shared);
  } else {
    step_tile<Scheme, Layers::any>(sweep, tiling, shared);
  }
}

inline constexpr int kInPlaceThreads = 256;

/// One half-step in place, with one pack for each thread.
template <class Scheme, class Real, int kHalf>
__global__ void __launch_bounds__(kInPlaceThreads, 3) half_step(const __grid_constant__ Sweep<Real> sweep) {
  using Pack = ThreadPack<Real>;
  const unsigned packs_in_row = sweep.axis[0].count / Pack::kWidth;
  const unsigned pack = blockIdx.x * kInPlaceThreads + threadIdx.x;
  const auto i = static_cast<int>(pack % packs_in_row * Pack::kWidth);
  const auto j = static_cast<int>(pack / packs_in_row);
  if (j >= sweep.axis[1].count) return;
  for (auto k = static_cast<int>(blockIdx.y); k < sweep.axis[2].count; k += static_cast<int>(gridDim.y)) {
    const std::uint32_t coefficients = sweep.pack_at({i, j, k});
    prefetch_layers(sweep, {i, j, k}, 2 * kHalf, 2);
    Scheme::template update<kHalf>(MemorySite<Scheme, Pack, Layers::any>(sweep, {i, j, k}, coefficients));
  }
}

template <class Scheme, class Real>
void launch_curl_pair(const GpuBackend& backend, const Sweep<Real>& sweep) {
  const std::array packs{sweep.axis[0].count / ThreadPack<Real>::kWidth, sweep.axis[1].count,
                         sweep.axis[2].count};
  if (sweep.next == sweep.state) {
    const dim3 blocks(divide_up(Index{packs[0]} * packs[1], kInPlaceThreads),
                      std::min<Index>(packs[2], kMostBlocksInY));
    half_step<Scheme, Real, 0><<<blocks, kInPlaceThreads, 0, backend.stream()>>>(sweep);
    half_step<Scheme, Real, 1><<<blocks, kInPlaceThreads, 0, backend.stream()>>>(sweep);
  } else {
    const Tiling tiling = tile(packs, fused_tile(), backend.device().multiprocessors);
    fused_step<Scheme, Real>
        <<<tiling.blocks(), tiling.threads_with_rim(), 0, backend.stream()>>>(sweep, tiling);
  }
}

}  // namespace undula::gpu
