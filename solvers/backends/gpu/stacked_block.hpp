#pragma once

#include "solvers/backends/gpu/carried_poles.hpp"
#include "solvers/backends/gpu/tiling.hpp"

namespace undula::gpu {

/// Two components of a vector at one point.
template <class Real>
struct alignas(2 * sizeof(Real)) Edges {
  Real y;
  Real z;
};

/// What a thread tells its neighbours at a barrier: of the second vector for the step that is under
/// way, and of the first for the next. In single precision its size keeps them on different banks.
template <class Real>
struct Message {
  ThreadPack<Real> second_x;
  ThreadPack<Real> second_z;
  ThreadPack<Real> first_x;
  ThreadPack<Real> first_z;
  Edges<Real> second_last;
  Edges<Real> first_front;
};

/// The threads of a block that takes several steps, by rows, and its shared memory.
template <class Real, int kSteps, bool kPoles = false>
struct StackedBlock {
  static constexpr int kWidth = ThreadPack<Real>::kWidth;
  static constexpr int kThreadsBeside = (kSteps + kWidth - 1) / kWidth;

  /// What a multiprocessor's registers hold, since each step keeps six packs in every thread, and so do
  /// poles.
  static constexpr int kMostThreads = (kSteps == 1 ? 512 : 384) - (kPoles ? 128 : 0);
  /// What a thread fetches of each plane: the fields, and the current of the first pole.
  static constexpr int kInboxPacks = kPoles ? 9 : 6;

  /// `inbox_packs` is what each thread has on its way through shared memory; see Inbox.
  static BlockNeeds needs_on(const Device& device, int inbox_packs) {
    const int room =
        device.shared_bytes_in_block - inbox_packs * kMostThreads * int{sizeof(ThreadPack<Real>)};
    // Three rows of spare messages are at most a block's worth.
    const int fitting = room / (3 * int{sizeof(Message<Real>)}) / device.lanes * device.lanes;
    const int threads = std::min(kMostThreads, fitting);
    return {kWidth, threads, threads, {2 * kThreadsBeside, 2 * kSteps, 2 * kSteps}};
  }

  explicit StackedBlock(const Tiling& tiles)
      : tiling(tiles),
        threads_in_row(tiling.size[0] / kWidth + 2 * kThreadsBeside),
        threads(threads_in_row * (tiling.size[1] + 2 * kSteps)) {}

  /// Two sets in turn need only one barrier a step. Around them lies a row that the rim may read.
  int messages() const { return 2 * threads + 3 * threads_in_row; }

  /// First each thread's own packs, kMostThreads apart, and then the messages.
  int shared_bytes() const {
    return static_cast<int>(sizeof(ThreadPack<Real>) * packs_in_thread * kMostThreads +
                            messages() * sizeof(Message<Real>));
  }

  Tiling tiling;
  CommonPacks<Real> common_packs;
  int threads_in_row;
  int threads;
  int packs_in_thread = 0;  ///< Its inbox, and then its carried memory if there is room.
};

}  // namespace undula::gpu
