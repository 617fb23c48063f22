#pragma once

#include "solvers/backends/gpu/gpu_backend.hpp"
#include "solvers/backends/gpu/prefetch.hpp"
#include "solvers/backends/gpu/stacked_tile.hpp"
#include "solvers/backends/site.hpp"

namespace undula::gpu {

template <int kStep, int kSteps, class Thread>
__device__ __forceinline__ void take_steps(Thread& thread) {
  thread.template first_half<kStep>();
  __syncthreads();
  thread.template second_half<kStep>();
  if constexpr (kStep + 1 < kSteps) take_steps<kStep + 1, kSteps>(thread);
}

template <class Scheme, class Real, int kSteps>
__global__ void __launch_bounds__((StackedBlock<Real, kSteps>::kMostThreads), 1)
    stacked_pass(const __grid_constant__ Sweep<Real> sweep,
                 const __grid_constant__ StackedBlock<Real, kSteps> block) {
  using Thread = StackedThread<Scheme, Real, kSteps>;
  extern __shared__ __align__(128) char shared[];
  typename Thread::Carried::Own own;
  Thread thread(sweep, block, blockIdx.x, static_cast<int>(threadIdx.x),
                reinterpret_cast<ThreadPack<Real>*>(shared), own);
  while (!thread.finished()) {
    thread.move_on();
    take_steps<0, kSteps>(thread);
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
    Scheme::template update<kHalf>(MemorySite<Scheme, Pack, Stretching::any>(sweep, {i, j, k}, coefficients));
  }
}

template <class Scheme, class Real>
class CurlLauncher {
 public:
  explicit CurlLauncher(const GpuBackend& backend)
      : backend_(backend), inbox_packs_(copies_to_shared_memory(stacked_pass<Scheme, Real, 1>) ? 6 : 0) {}

  std::vector<Variant> variants(const Sweep<Real>& sweep) const {
    if (sweep.next == sweep.state) return std::vector<Variant>(sweep.pass.steps == 1 ? 1 : 0);
    std::vector<Variant> variants;
    with_steps(sweep.pass.steps, [&]<int kSteps>() {
      using Block = StackedBlock<Real, kSteps>;
      // Three rows of spare messages are at most a block's worth.
      const int room = backend_.device().shared_bytes_in_block -
                       inbox_packs_ * Block::kMostThreads * sizeof(ThreadPack<Real>);
      const int threads = std::min<int>(Block::kMostThreads, room / (3 * sizeof(Message<Real>)));
      const BlockNeeds needs{
          Block::kWidth, threads, Block::kMostThreads, {2 * Block::kThreadsBeside, 2 * kSteps, 2 * kSteps}};
      for (const auto& tile : tiles_with_rim(sweep.used_points(), needs, backend_.device()))
        variants.push_back({kSteps, tile});
      allow_shared_bytes(stacked_pass<Scheme, Real, kSteps>, backend_.device().shared_bytes_in_block);
    });
    return variants;
  }

  void launch(const Sweep<Real>& sweep, int /*phase*/, const Variant& variant) const {
    if (sweep.next == sweep.state) return launch_in_place(sweep);
    with_steps(variant.steps, [&]<int kSteps>() {
      StackedBlock<Real, kSteps> block({sweep.used_points(), variant.tile});
      block.packs_in_thread = inbox_packs_ + StackedThread<Scheme, Real, kSteps>::Carried::kSharedPacks;
      if (!sweep.has_layers() || block.shared_bytes() > backend_.device().shared_bytes_in_block)
        block.packs_in_thread = inbox_packs_;
      stacked_pass<Scheme, Real, kSteps>
          <<<block.tiling.blocks(), block.threads, block.shared_bytes(), backend_.stream()>>>(sweep, block);
    });
  }

 private:
  template <int kSteps = longest_pass(Scheme::kForm, false), class Work>
  static void with_steps(int steps, const Work& work) {
    if (steps == kSteps) return work.template operator()<kSteps>();
    if constexpr (kSteps > 1) with_steps<kSteps - 1>(steps, work);
  }

  void launch_in_place(const Sweep<Real>& sweep) const {
    const Index packs = Index{sweep.axis[0].count} / ThreadPack<Real>::kWidth * sweep.axis[1].count;
    const dim3 blocks(divide_up(packs, kInPlaceThreads),
                      std::min<Index>(sweep.axis[2].count, kMostBlocksInY));
    half_step<Scheme, Real, 0><<<blocks, kInPlaceThreads, 0, backend_.stream()>>>(sweep);
    half_step<Scheme, Real, 1><<<blocks, kInPlaceThreads, 0, backend_.stream()>>>(sweep);
  }

  const GpuBackend& backend_;
  int inbox_packs_;
};

}  // namespace undula::gpu
