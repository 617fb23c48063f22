#pragma once

#include "solvers/backends/gpu/fused_tile.hpp"
#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/make_kernels.hpp"
#include "solvers/backends/gpu/reduce.cuh"

namespace undula::gpu {

inline constexpr int kFusedThreads = 256;

template <class Scheme, class Real>
__global__ void __launch_bounds__(kFusedThreads, 2)
    fused_step(const __grid_constant__ Sweep<Real> sweep, const Tiling tiling) {
  // With two in turn, one barrier a plane is enough.
  __shared__ SharedPlane<Real, kFusedThreads> shared[2];
  FusedThread<Scheme, Real> thread(sweep, tiling, blockIdx.x, static_cast<int>(threadIdx.x));
  while (!thread.finished()) {
    auto& plane = shared[thread.plane() % 2];
    thread.first_half(plane);
    __syncthreads();
    thread.second_half(plane);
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
    const MemorySite<Scheme, Pack, Layers::any> site(sweep, {i, j, k});
    Scheme::template update<kHalf>(site);
  }
}

template <class Scheme, class Real>
class GpuKernels final : public Kernels<Real> {
 public:
  explicit GpuKernels(const GpuBackend& backend) : backend_(backend) {}

  void advance(const Sweep<Real>& sweep) override {
    const std::array packs{sweep.axis[0].count / ThreadPack<Real>::kWidth, sweep.axis[1].count,
                           sweep.axis[2].count};
    if (sweep.next == sweep.state) {
      constexpr int kMostBlocksInY = 65535;
      const dim3 blocks(divide_up(Index{packs[0]} * packs[1], kInPlaceThreads),
                        std::min(packs[2], kMostBlocksInY));
      half_step<Scheme, Real, 0><<<blocks, kInPlaceThreads, 0, backend_.stream()>>>(sweep);
      half_step<Scheme, Real, 1><<<blocks, kInPlaceThreads, 0, backend_.stream()>>>(sweep);
    } else {
      const Tiling tiling = tile(packs, kFusedThreads, backend_.device().multiprocessors);
      fused_step<Scheme, Real><<<tiling.blocks(), tiling.threads(), 0, backend_.stream()>>>(sweep, tiling);
    }
    check_launch();
  }

  void sum_energy(const Sweep<Real>& sweep, const CellShares& shares, double* result) override {
    launch_reduction(backend_, EnergySum<Scheme, Real>(sweep, shares), result);
  }

 private:
  const GpuBackend& backend_;
};

template <class Scheme, class Real>
std::unique_ptr<Kernels<Real>> make_kernels(Backend& backend) {
  return std::make_unique<GpuKernels<Scheme, Real>>(dynamic_cast<const GpuBackend&>(backend));
}

}  // namespace undula::gpu
