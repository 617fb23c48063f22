#pragma once

#include "solvers/backends/gpu/launch_march.cuh"
#include "solvers/backends/gpu/stacked_tile.hpp"

namespace undula::gpu {

template <int kStep, int kSteps, class Thread>
__device__ __forceinline__ void take_steps(Thread& thread) {
  thread.template first_half<kStep>();
  __syncthreads();
  thread.template second_half<kStep>();
  if constexpr (kStep + 1 < kSteps) take_steps<kStep + 1, kSteps>(thread);
}

template <class Scheme, class Real, int kSteps>
UNDULA_KERNEL((StackedBlock<Real, kSteps, Scheme::kDispersive>::kMostThreads), 1)
stacked_pass(UNDULA_READ_IN_PLACE Sweep<Real> sweep,
             UNDULA_READ_IN_PLACE StackedBlock<Real, kSteps, Scheme::kDispersive> block) {
  using Thread = StackedThread<Scheme, Real, kSteps>;
  extern __shared__ __attribute__((aligned(128))) char shared[];
  if (block.tiling.leaves_out(block.tiling.corner_of(blockIdx.x))) return;
  typename Thread::Carried::Own own;
  typename Thread::OwnPoles own_poles;
  Thread thread(sweep, block, blockIdx.x, static_cast<int>(threadIdx.x),
                reinterpret_cast<ThreadPack<Real>*>(shared), own, own_poles);
  while (!thread.finished()) {
    thread.move_on();
    take_steps<0, kSteps>(thread);
  }
}

/// Stacks steps from one copy of the fields to another, or else takes half-steps in place.
template <class Scheme, class Real>
class CurlLauncher {
 public:
  explicit CurlLauncher(GpuBackend& backend)
      : backend_(backend),
        in_place_(backend),
        has_inbox_(copies_to_shared_memory(stacked_pass<Scheme, Real, 1>)) {}

  std::vector<Variant> variants(const Sweep<Real>& sweep) const {
    std::vector<Variant> variants;
    if (sweep.next == sweep.state) return sweep.pass.steps == 1 ? in_place_.variants(sweep) : variants;
    if (sweep.pass.steps > 1 && sweep.most_pole_rows > kMostCarriedPoleRows) return variants;
    with_steps(sweep.pass.steps, [&]<int kSteps>() {
      const BlockNeeds needs = needs_of<Scheme, kSteps>();
      for (const auto& tile :
           tiles_with_rim(tiling_of(sweep, kTapped, {1, 1, 1}).tiles, needs, backend_.device()))
        variants.push_back({kSteps, tile});
      allow_shared_bytes(stacked_pass<Scheme, Real, kSteps>, backend_.device().shared_bytes_in_block);
      allow_shared_bytes(stacked_pass<Plain, Real, kSteps>, backend_.device().shared_bytes_in_block);
    });
    return variants;
  }

  void launch(const Sweep<Real>& sweep, int /*phase*/, const Variant& variant) const {
    if (sweep.next == sweep.state) return launch_in_place(sweep, variant);
    with_steps(variant.steps, [&]<int kSteps>() {
      const Tiling all = tiling_of(sweep, kTapped, variant.tile).only(sweep.share);
      const std::optional<Tiling> near_poles = tiling_near_poles<kSteps>(sweep, all);
      // The kernel without poles is much the faster. The other then writes over what it got wrong.
      if (near_poles) launch_stacked<Plain, kSteps>(sweep, all.without(near_poles->first, near_poles->end));
      launch_stacked<Scheme, kSteps>(sweep, near_poles.value_or(all));
    });
  }

 private:
  using Plain = typename Scheme::WithoutPoles;

  template <class Update>
  int inbox_packs() const {
    return has_inbox_ ? StackedBlock<Real, 1, Update::kDispersive>::kInboxPacks : 0;
  }

  template <class Update, int kSteps>
  BlockNeeds needs_of() const {
    return StackedBlock<Real, kSteps, Update::kDispersive>::needs_on(backend_.device(),
                                                                     inbox_packs<Update>());
  }

  template <class Update, int kSteps>
  void launch_stacked(const Sweep<Real>& sweep, const Tiling& tiling) const {
    StackedBlock<Real, kSteps, Update::kDispersive> block(tiling);
    if (tiling.blocks() == 0) return;
    block.common_packs = *sweep.common_packs;
    block.packs_in_thread =
        inbox_packs<Update>() + StackedThread<Update, Real, kSteps>::Carried::kSharedPacks;
    if (!sweep.has_layers() || block.shared_bytes() > backend_.device().shared_bytes_in_block)
      block.packs_in_thread = inbox_packs<Update>();
    stacked_pass<Update, Real, kSteps>
        <<<tiling.blocks(), block.threads, block.shared_bytes(), backend_.stream()>>>(sweep, block);
  }

  /// Of the points that poles reach in a pass, if those are a small part of a large grid.
  template <int kSteps>
  std::optional<Tiling> tiling_near_poles(const Sweep<Real>& sweep, const Tiling& all) const {
    constexpr double kMostShare = 0.35;
    constexpr double kFewestPoints = 1 << 20;
    if (!Scheme::kDispersive || sweep.share.part != Share::kWhole) return std::nullopt;
    Tiling::Point begin{};
    Tiling::Point end{};
    double near = 1;
    double points = 1;
    for (int a = 0; a < 3; ++a) {
      const int reach = a == 0 ? 2 * ThreadPack<Real>::kWidth : kSteps;
      begin[a] = std::max(sweep.poles_begin[a] - reach, all.first[a]);
      end[a] = std::max(std::min(sweep.poles_end[a] + reach, all.end[a]), begin[a] + 1);
      near *= end[a] - begin[a];
      points *= all.end[a] - all.first[a];
    }
    if (near > kMostShare * points || points < kFewestPoints) return std::nullopt;
    std::optional<Tiling::Point>& tile = tiles_near_poles_[kSteps - 1];
    if (!tile) {
      const BlockNeeds needs = needs_of<Scheme, kSteps>();
      tile = tiles_with_rim(Tiling(begin, end, {1, 1, 1}).tiles, needs, backend_.device()).front();
    }
    return Tiling(begin, end, *tile);
  }

  /// How far into the halo monitors read. The rest of a deep one serves only as the tiles' rim.
  static constexpr int kTapped = 1;

  template <int kSteps = Scheme::kDispersive ? kMostStepsWithPoles : longest_pass(true, false), class Work>
  static void with_steps(int steps, const Work& work) {
    if (steps == kSteps) return work.template operator()<kSteps>();
    if constexpr (kSteps > 1) with_steps<kSteps - 1>(steps, work);
  }

  /// The second half-step overwrites what the first reads, so the borders take all of the first.
  void launch_in_place(const Sweep<Real>& sweep, const Variant& variant) const {
    if (sweep.share.part != Share::kInterior) {
      Sweep<Real> whole = sweep;
      whole.share = {};
      in_place_.launch(whole, 0, variant);
    }
    if (sweep.share.part == Share::kBorders) backend_.follow(Queue::main, Queue::borders);
    in_place_.launch(sweep, 1, variant);
  }

  GpuBackend& backend_;
  MarchLauncher<Scheme, Real> in_place_;
  bool has_inbox_;
  mutable std::array<std::optional<Tiling::Point>, kLongestPass>
      tiles_near_poles_;  ///< By the steps in a pass.
};

}  // namespace undula::gpu
