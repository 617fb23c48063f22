#pragma once

#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/march.hpp"
#include "solvers/backends/gpu/tiling.hpp"

namespace undula::gpu {

inline constexpr int kMarchThreads = 256;
inline constexpr int kPlanesOfSlopes = 4;

template <class Scheme, int kHalf, class Pack>
__global__ void __launch_bounds__(kMarchThreads, 2)
    marching_half_step(const __grid_constant__ Sweep<typename Pack::Real> sweep, const Tiling tiling) {
  const std::array<int, 3> corner = tiling.corner_of(blockIdx.x);
  const std::array<int, 3> at{corner[0] + static_cast<int>(threadIdx.x) * Pack::kWidth,
                              corner[1] + static_cast<int>(threadIdx.y), corner[2]};
  if (at[0] >= sweep.axis[0].used || at[1] >= sweep.axis[1].count) return;
  march<Scheme, kHalf, Pack>(sweep, at, std::min(at[2] + tiling.size[2], sweep.axis[2].count));
}

/// One thread for each pack in the layers across an axis.
template <int kRadius, int kAxis, class Real>
__global__ void remember_slopes(const __grid_constant__ Sweep<Real> sweep, const std::array<int, 3> packs) {
  using Pack = ThreadPack<Real>;
  const unsigned n = blockIdx.x * kMarchThreads + threadIdx.x;
  std::array<int, 3> at{static_cast<int>(n % packs[0]) * Pack::kWidth, static_cast<int>(n / packs[0]), 0};
  if (at[1] >= packs[1]) return;
  const SweepAxis<Real>& along = sweep.axis[kAxis];
  // Several planes for each thread, which then finds its neighbours across them in the L1 cache.
  for (int first = static_cast<int>(blockIdx.y) * kPlanesOfSlopes; first < packs[2];
       first += static_cast<int>(gridDim.y) * kPlanesOfSlopes) {
    for (int plane = first; plane < packs[2] && plane < first + kPlanesOfSlopes; ++plane) {
      std::array<int, 3> point{at[0], at[1], plane};
      if (point[kAxis] >= along.low_end) point[kAxis] += along.high_begin - along.low_end;
      remember_slope<kRadius, Pack>(sweep, kAxis, point);
    }
  }
}

template <int kRadius, int kAxis, class Real>
void launch_slopes(const GpuBackend& backend, const Sweep<Real>& sweep) {
  std::array packs{sweep.axis[0].count, sweep.axis[1].count, sweep.axis[2].count};
  packs[kAxis] -= sweep.axis[kAxis].high_begin - sweep.axis[kAxis].low_end;
  packs[0] /= ThreadPack<Real>::kWidth;
  const dim3 blocks(divide_up(Index{packs[0]} * packs[1], kMarchThreads),
                    std::min(divide_up(packs[2], kPlanesOfSlopes), kMostBlocksInY));
  if (packs[kAxis] > 0)
    remember_slopes<kRadius, kAxis><<<blocks, kMarchThreads, 0, backend.stream()>>>(sweep, packs);
}

template <class Scheme, class Real>
class MarchLauncher {
 public:
  explicit MarchLauncher(const GpuBackend& backend) : backend_(backend) {}

  std::vector<Variant> variants(const Sweep<Real>& sweep) const {
    std::vector<Variant> variants;
    const BlockNeeds needs{Pack::kWidth, kMarchThreads, 2 * kMarchThreads};
    for (const auto& tile : tiles_without_rim(sweep.used_points(), needs, backend_.device()))
      variants.push_back({1, tile});
    return variants;
  }

  void launch(const Sweep<Real>& sweep, int phase, const Variant& variant) const {
    if (phase == 1) {
      launch_half_step<1>(sweep, variant);
    } else if constexpr (Scheme::kForm == SchemeForm::second_order) {
      launch_slopes<Scheme::kRadius, 0>(backend_, sweep);
      launch_slopes<Scheme::kRadius, 1>(backend_, sweep);
      launch_slopes<Scheme::kRadius, 2>(backend_, sweep);
    } else {
      launch_half_step<0>(sweep, variant);
    }
  }

 private:
  // Nine fields leave registers for only half as many points.
  using Pack = Lanes<Real, (Scheme::kFields > 6 ? 8 : 16) / sizeof(Real)>;

  template <int kHalf>
  void launch_half_step(const Sweep<Real>& sweep, const Variant& variant) const {
    const Tiling tiling(sweep.used_points(), variant.tile);
    marching_half_step<Scheme, kHalf, Pack>
        <<<tiling.blocks(), dim3(tiling.size[0] / Pack::kWidth, tiling.size[1]), 0, backend_.stream()>>>(sweep, tiling);
  }

  const GpuBackend& backend_;
};

}  // namespace undula::gpu
