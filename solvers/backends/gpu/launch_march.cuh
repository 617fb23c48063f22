#pragma once

#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/march.hpp"
#include "solvers/backends/gpu/tiling.hpp"

namespace undula::gpu {

inline constexpr int kMarchThreads = 256;
inline int knob(const char* name, int value) { const char* t = getenv(name); return t ? atoi(t) : value; }

template <class Scheme, int kHalf, class Pack, int kBlocks>
__global__ void __launch_bounds__(kMarchThreads, kBlocks)
    marching_half_step(const __grid_constant__ Sweep<typename Pack::Real> sweep, const Tiling tiling, int knobs) {
  const std::array<int, 3> corner = tiling.corner_of(blockIdx.x);
  const std::array<int, 3> at{(corner[0] + static_cast<int>(threadIdx.x)) * Pack::kWidth, corner[1] + static_cast<int>(threadIdx.y), corner[2]};
  if (at[0] >= sweep.axis[0].used || at[1] >= sweep.axis[1].count) return;
  march<Scheme, kHalf, Pack>(sweep, at, std::min(at[2] + tiling.size[2], sweep.axis[2].count), knobs);
}

template <class Scheme, int kHalf, class Pack, int kBlocks, class Real>
void launch_with(const GpuBackend& backend, const Sweep<Real>& sweep) {
  const Tiling tiling = tile({sweep.axis[0].count / Pack::kWidth, sweep.axis[1].count, sweep.axis[2].count},
                             {kMarchThreads, knob("TX", 16), knob("TZ", 32), false}, backend.device().multiprocessors);
  marching_half_step<Scheme, kHalf, Pack, kBlocks><<<tiling.blocks(), dim3(tiling.size[0], tiling.size[1]), 0, backend.stream()>>>(sweep, tiling, knob("TA", 5));
}

template <class Scheme, int kHalf, class Real>
void launch_half_step(const GpuBackend& backend, const Sweep<Real>& sweep) {
  constexpr bool kTuned = sizeof(Real) == 4 && (Scheme::kFields == 9 ? Scheme::kRadius == 2 : Scheme::kRadius == 4) && (Scheme::kDenseArrays > 0 || Scheme::kFields == 2);
  if constexpr (kTuned) {
    const int v = knob("TV", 0);
    if (v == 1) return launch_with<Scheme, kHalf, Lanes<Real, 2>, 3>(backend, sweep);
    if (v == 2) return launch_with<Scheme, kHalf, Lanes<Real, Scheme::kFields == 9 ? 1 : 2>, 4>(backend, sweep);
    if (v == 3) return launch_with<Scheme, kHalf, Lanes<Real, 4>, Scheme::kFields == 9 ? 1 : 3>(backend, sweep);
  }
  // Nine fields leave registers for only half as many points.
  using Pack = Lanes<Real, (Scheme::kFields > 6 ? 8 : 16) / sizeof(Real)>;
  launch_with<Scheme, kHalf, Pack, 2>(backend, sweep);
}

/// One thread for each pack in the layers across an axis.
template <int kRadius, int kAxis, class Real>
__global__ void remember_slopes(const __grid_constant__ Sweep<Real> sweep, const std::array<int, 3> packs) {
  using Pack = ThreadPack<Real>;
  const Index n = Index{blockIdx.x} * kMarchThreads + threadIdx.x;
  const auto row = static_cast<unsigned>(n / packs[0]);
  std::array<int, 3> at{static_cast<int>(n - Index{row} * packs[0]) * Pack::kWidth, static_cast<int>(row % packs[1]), static_cast<int>(row / packs[1])};
  if (at[2] >= packs[2]) return;
  const SweepAxis<Real>& along = sweep.axis[kAxis];
  if (at[kAxis] >= along.low_end) at[kAxis] += along.high_begin - along.low_end;
  remember_slope<kRadius, Pack>(sweep, kAxis, at);
}

template <int kRadius, int kAxis, class Real>
void launch_slopes(const GpuBackend& backend, const Sweep<Real>& sweep) {
  std::array packs{sweep.axis[0].count, sweep.axis[1].count, sweep.axis[2].count};
  packs[kAxis] -= sweep.axis[kAxis].high_begin - sweep.axis[kAxis].low_end;
  packs[0] /= ThreadPack<Real>::kWidth;
  const auto blocks = static_cast<unsigned>(divide_up(Index{packs[0]} * packs[1] * packs[2], kMarchThreads));
  if (blocks > 0) remember_slopes<kRadius, kAxis><<<blocks, kMarchThreads, 0, backend.stream()>>>(sweep, packs);
}

}  // namespace undula::gpu
