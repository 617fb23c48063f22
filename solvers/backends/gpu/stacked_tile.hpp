#pragma once

#include "solvers/backends/gpu/carried_memory.hpp"
#include "solvers/backends/gpu/carried_poles.hpp"
#include "solvers/backends/gpu/prefetch.hpp"
#include "solvers/backends/gpu/register_site.hpp"
#include "solvers/backends/gpu/stacked_block.hpp"

// Several steps in one pass, from one copy of the fields to another. It suits a curl pair: two vectors,
// fields 0 to 2 and 3 to 5, in which the first half-step advances the second by the forward curl of
// the first, and the second half-step the first by the backward curl of the second.
//
// A block marches through the planes of its tile, with each step one plane behind the step before it.
// A thread keeps its pack of all those planes in registers, and tells its neighbours what they need
// through shared memory. Each step spoils one more point at the block's edges, so the block also works
// on a rim around its tile, and throws that away.
//
// This file is plain C++, so that tests can run a block's threads in turn on the CPU.
namespace undula::gpu {

/// HIP gives each thread its own copy of a kernel's argument that is indexed at run time.
#ifdef __AMDGCN__
inline constexpr bool kReadsCommonPacks = false;
#else
inline constexpr bool kReadsCommonPacks = true;
#endif

template <class Scheme, class Real, int kSteps>
class StackedThread {
 public:
  using Pack = ThreadPack<Real>;
  using Block = StackedBlock<Real, kSteps, Scheme::kDispersive>;
  using Carried = CarriedMemory<Pack, Scheme::kLayerMemories, kSteps, Block::kMostThreads>;
  /// Each plane that is under way has its own rows.
  using OwnPoles = std::array<Pack, Scheme::kDispersive && (kSteps > 1) ? kSteps * kMostCarriedPoleRows : 1>;

  UNDULA_INLINE StackedThread(const Sweep<Real>& sweep, const Block& block, unsigned tile, int thread,
                              Pack* shared, typename Carried::Own& own, OwnPoles& own_poles)
      : sweep_(sweep),
        block_(block),
        messages_(reinterpret_cast<Message<Real>*>(shared + block.packs_in_thread * Block::kMostThreads)),
        // Copies to shared memory are twice as dear unless even threads get the even packs.
        thread_((thread + Block::kThreadsBeside % 2) % block.threads),
        corner_(block.tiling.corner_of(tile)),
        front_{corner_[0] + (thread_ % block.threads_in_row - Block::kThreadsBeside) * Pack::kWidth,
               corner_[1] + thread_ / block.threads_in_row - kSteps, std::max(corner_[2] - kSteps, 0) - 2},
        end_plane_(std::min(corner_[2] + block.tiling.size[2], block.tiling.end[2])),
        offset_(sweep.offset(front_)),
        inbox_(shared + thread),
        carried_(sweep, front_, block.packs_in_thread > Fields::kSharedPacks,
                 shared + Fields::kSharedPacks * Block::kMostThreads + thread, own),
        own_poles_(own_poles) {
    UNDULA_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      inside_ = inside_ && front_[axis] >= 0 && front_[axis] < sweep.axis[axis].used;
      in_tile_ = in_tile_ && inside_ && front_[axis] >= corner_[axis] &&
                 front_[axis] < corner_[axis] + block.tiling.size[axis];
      is_plain_across_ = is_plain_across_ && sweep.axis[axis].is_plain(front_[axis]);
    }
    if (inside_) order_next_plane();
    order_poles();
  }

  UNDULA_INLINE bool finished() const { return front_[2] + 2 > end_plane_ + kSteps - 1; }

  /// Hands each step's plane on to the next step, and reads a new one for the first.
  UNDULA_INLINE void move_on() {
    ++front_[2];
    keep_from_hoisting(front_[0]);
    keep_from_hoisting(front_[1]);
    offset_ += plane_stride();
    below_ = {planes_[kSteps - 1].fields[3], planes_[kSteps - 1].fields[4]};
    UNDULA_UNROLL
    for (int step = kSteps - 1; step > 0; --step) planes_[step] = planes_[step - 1];
    planes_[0] = {};
    order_poles();
    if (!inside_ || front_[2] >= sweep_.axis[2].count) return;
    wait_for_copies();
    planes_[0] = {{above_[0], above_[1], above_[2], inbox_.take(3), inbox_.take(4), inbox_.take(5)},
                  kReadsCommonPacks ? block_.common_packs.alias_of(next_pack_) : next_pack_,
                  next_mark_};
    above_ = {inbox_.take(0), inbox_.take(1), inbox_.take(2)};
    if constexpr (Scheme::kDispersive)
      planes_[0].first_current = {inbox_.take(6), inbox_.take(7), inbox_.take(8)};
    if (!finished() && front_[2] + 1 < sweep_.axis[2].count) order_next_plane();
  }

  template <int kStep>
  UNDULA_INLINE void first_half() {
    std::array<Pack, 6>& fields = planes_[kStep].fields;
    if (is_live(kStep)) {
      auto site = site_of(kStep);
      const Message<Real>& next_row = message(block_.threads_in_row);
      const Edges<Real> after = message(1).first_front;
      site.neighbour[0][1] = next_row.first_x;
      site.neighbour[2][1] = next_row.first_z;
      site.neighbour[1][0] = fields[1].followed_by(after.y);
      site.neighbour[2][0] = fields[2].followed_by(after.z);
      site.neighbour[0][2] = kStep == 0 ? above_[0] : planes_[(kStep + kSteps - 1) % kSteps].fields[0];
      site.neighbour[1][2] = kStep == 0 ? above_[1] : planes_[(kStep + kSteps - 1) % kSteps].fields[1];
      drive(kStep, 3);
      advance<0>(kStep, Scheme::template curl_of<0>(site));
    }
    turn_ = block_.threads + block_.threads_in_row - turn_;
    Message<Real>& mine = message(0);
    mine.second_x = fields[3];
    mine.second_z = fields[5];
    mine.second_last = {fields[4].lane[Pack::kWidth - 1], fields[5].lane[Pack::kWidth - 1]};
    const auto waiting = [&](int field) UNDULA_LAMBDA {
      return kStep + 1 < kSteps ? planes_[(kStep + 1) % kSteps].fields[field] : above_[field];
    };
    mine.first_x = waiting(0);
    mine.first_z = waiting(2);
    mine.first_front = {waiting(1).lane[0], waiting(2).lane[0]};
  }

  /// Needs every thread's first_half() of this step.
  template <int kStep>
  UNDULA_INLINE void second_half() {
    constexpr bool kLast = kStep + 1 == kSteps;
    if (!(kLast ? is_kept(kStep) : is_live(kStep))) return;
    std::array<Pack, 6>& fields = planes_[kStep].fields;
    auto site = site_of(kStep);
    const Message<Real>& last_row = message(-block_.threads_in_row);
    const Edges<Real> before = message(-1).second_last;
    site.neighbour[0][1] = last_row.second_x;
    site.neighbour[2][1] = last_row.second_z;
    site.neighbour[1][0] = fields[4].preceded_by(before.y);
    site.neighbour[2][0] = fields[5].preceded_by(before.z);
    site.neighbour[0][2] = kLast ? below_[0] : planes_[(kStep + 1) % kSteps].fields[3];
    site.neighbour[1][2] = kLast ? below_[1] : planes_[(kStep + 1) % kSteps].fields[4];
    advance<1>(kStep, Scheme::template curl_of<1>(site));
    drive(kStep, 0);
    tap(kStep);
    UNDULA_UNROLL
    for (int field = 0; field < (kLast ? 6 : 0); ++field)
      fields[field].store(sweep_.next + offset_ - kStep * plane_stride() + field * sweep_.field_size);
  }

 private:
  using Fields = Inbox<Pack, Block::kInboxPacks, Block::kMostThreads>;
  using Site = RegisterSite<Pack, typename Carried::InStep>;

  struct Plane {
    std::array<Pack, 6> fields{};
    std::uint32_t pack = 0;  ///< Or its alias; see CommonPacks.
    MarkInBrief mark;
    std::array<Pack, 3> first_current{};
  };

  UNDULA_INLINE Index plane_stride() const { return sweep_.axis[2].stride; }
  UNDULA_INLINE const Real* input(int field) const {
    return sweep_.state + offset_ + field * sweep_.field_size;
  }
  UNDULA_INLINE Message<Real>& message(int threads_on) const {
    return messages_[block_.threads_in_row + turn_ + thread_ + threads_on];
  }

  /// Whether a step's plane is in the grid, and near enough to the tile to matter.
  UNDULA_INLINE bool is_live(int step) const {
    const int plane = front_[2] - step;
    return inside_ && plane >= std::max(corner_[2] - kSteps + step, 0) && plane < sweep_.axis[2].count;
  }
  UNDULA_INLINE bool is_kept(int step) const {
    return in_tile_ && front_[2] - step >= corner_[2] && front_[2] - step < end_plane_;
  }

  UNDULA_INLINE Site site_of(int step) {
    const int plane = front_[2] - step;
    return {planes_[step].fields,
            {sweep_,
             {front_[0], front_[1], plane},
             {carried_, step + 1 == kSteps, is_kept(step)},
             is_plain_across_ && sweep_.axis[2].is_plain(plane)},
            {}};
  }

  template <int kHalf>
  UNDULA_INLINE void advance(int step, const std::array<Pack, 3>& curl) {
    Plane& plane = planes_[step];
    if (kReadsCommonPacks && plane.pack >= CommonPacks<Real>::kFirstAlias) {
      const auto& common = block_.common_packs.coefficients[plane.pack - CommonPacks<Real>::kFirstAlias];
      Scheme::template advance<kHalf>(
          RegisterMedium<Pack, LonePoleInStep<Pack>, true>{plane.fields, common.data(), {poles_in(step)}},
          curl);
    } else {
      Scheme::template advance<kHalf>(
          RegisterMedium<Pack, PolesInStep<Pack>, false>{
              plane.fields, sweep_.coefficients(plane.pack, front_[0]), poles_in(step)},
          curl);
    }
  }

  UNDULA_INLINE void drive(int step, int first_field) {
    Plane& plane = planes_[step];
    if (plane.mark.driven() < 0) return;
    const Real* increments = sweep_.pass.increments_of({.driven = plane.mark.driven()}, step);
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) {
      plane.fields[first_field + n] =
          plane.fields[first_field + n] +
          Pack::load(increments + (first_field + n) * kPackWidth + place_in_run());
    }
  }

  UNDULA_INLINE void tap(int step) const {
    const Plane& plane = planes_[step];
    const Pass<Real>& pass = sweep_.pass;
    if (!plane.mark.is_tapped() || (pass.tapped_steps >> step & 1U) == 0 || !is_kept(step)) return;
    const std::array<int, 2> in_row = pass.marks_in(sweep_.row_of({front_[0], front_[1], front_[2] - step}));
    Real* taps =
        pass.taps_of(pass.marks[pass.find_mark(in_row, static_cast<unsigned>(front_[0]) / kPackWidth)], step);
    UNDULA_UNROLL
    for (int field = 0; field < 6; ++field) {
      const FieldRange& tapped = sweep_.pass.tapped;
      if (field >= tapped.first && field < tapped.end)
        plane.fields[field].store(taps + (field - tapped.first) * kPackWidth + place_in_run());
    }
  }

  UNDULA_INLINE unsigned place_in_run() const { return static_cast<unsigned>(front_[0]) % kPackWidth; }

  /// The first vector comes from one plane further on. Below the grid it is the border that is read.
  UNDULA_INLINE void order_next_plane() {
    const std::array<int, 3> next{front_[0], front_[1], front_[2] + 1};
    UNDULA_UNROLL
    for (int field = 0; field < 6; ++field)
      inbox_.order(field, input(field) + (field < 3 ? 2 : 1) * plane_stride());
    if (next[2] < 0) return;
    next_pack_ = sweep_.pack_at(next);
    if (sweep_.pass.mark_of_run != nullptr) next_mark_ = sweep_.pass.mark_of_run[sweep_.run_at(next)];
    carried_.order(sweep_, next);
    if constexpr (Scheme::kDispersive) {
      const PoleRun& run = pole_runs_[1];
      const Real* current = sweep_.pole_state + run.offset(place_in_run()) + run.current_row(0) * kPackWidth;
      UNDULA_UNROLL
      for (int c = 0; c < 3; ++c) {
        if (run.poles() > 0) inbox_.order(6 + c, current + c * kPackWidth);
      }
    }
  }

  UNDULA_INLINE PolesInStep<Pack> poles_in(int step) {
    if constexpr (!Scheme::kDispersive) return {};
    const PoleRun& run = pole_runs_[2 + step];
    const std::uint64_t offset = run.offset(place_in_run());
    return {run,
            sweep_.pole_state + offset,
            sweep_.next_pole_state + offset,
            own_poles_.data() + static_cast<unsigned>(front_[2] - step) % kSteps * kMostCarriedPoleRows,
            &planes_[step].first_current,
            step == 0,
            step + 1 == kSteps,
            is_kept(step)};
  }

  /// A run is looked up two planes early, so that its state can be fetched one plane early.
  UNDULA_INLINE void order_poles() {
    if constexpr (Scheme::kDispersive) {
      UNDULA_UNROLL
      for (int n = kSteps + 1; n > 0; --n) pole_runs_[n] = pole_runs_[n - 1];
      const std::array<int, 3> later{front_[0], front_[1], front_[2] + 2};
      const bool is_wanted = inside_ && later[2] < std::min(end_plane_ + kSteps - 1, sweep_.axis[2].count);
      pole_runs_[0] = is_wanted ? sweep_.pole_runs[sweep_.run_at(later)] : PoleRun{};
      // The threads of a run share its rows.
      const Real* next = sweep_.pole_state + pole_runs_[1].offset(place_in_run());
      for (auto row = static_cast<int>(place_in_run()) / Pack::kWidth;
           row < pole_runs_[1].rows() && pole_runs_[1].rows() > 3; row += kPackWidth / Pack::kWidth)
        prefetch(next + row * kPackWidth);
    }
  }

  const Sweep<Real>& sweep_;
  const Block& block_;
  Message<Real>* messages_;
  int thread_;
  std::array<int, 3> corner_;
  std::array<int, 3> front_;  ///< The first step's point.
  int end_plane_;
  Index offset_;
  Fields inbox_;
  Carried carried_;
  OwnPoles& own_poles_;
  int turn_ = 0;  ///< Where the latest set of messages starts.
  bool inside_ = true;
  bool in_tile_ = true;
  bool is_plain_across_ = true;         ///< Along the two axes that it does not march along.
  std::array<Plane, kSteps> planes_{};  ///< By step.
  std::uint32_t next_pack_ = 0;
  MarkInBrief next_mark_;
  std::array<PoleRun, kSteps + 2> pole_runs_{};  ///< From two planes above the first step's, downwards.
  std::array<Pack, 3> above_{};  ///< The first vector above the first step's plane, before the pass.
  std::array<Pack, 2> below_{};  ///< Fields 3 and 4 below the last step's plane, after it.
};

}  // namespace undula::gpu
