#pragma once

#include "solvers/backends/gpu/prefetch.hpp"
#include "solvers/backends/gpu/register_site.hpp"
#include "solvers/backends/gpu/tiling.hpp"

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

/// What a thread's neighbours need of a vector: along a row, and across rows.
template <class Real>
struct Edges {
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
  alignas(2 * sizeof(Real)) Edges<Real> second_last;
  alignas(2 * sizeof(Real)) Edges<Real> first_front;
};

/// The threads of a block, by rows.
template <class Real, int kSteps>
struct StackedBlock {
  static constexpr int kWidth = ThreadPack<Real>::kWidth;
  // The first step reads its forward neighbours from memory, so that side needs one point less.
  static constexpr int kThreadsBefore = (kSteps + kWidth - 1) / kWidth;
  static constexpr int kThreadsAfter = (kSteps - 1 + kWidth - 1) / kWidth;
  static constexpr int kRowsAround = 2 * kSteps - 1;

  explicit StackedBlock(const Tiling& tiles)
      : tiling(tiles),
        threads_in_row(tiling.size[0] / kWidth + kThreadsBefore + kThreadsAfter),
        threads(threads_in_row * (tiling.size[1] + kRowsAround)) {}

  /// Two sets in turn need only one barrier a step. Around them lies a row that the rim may read.
  int messages() const { return 2 * threads + 3 * threads_in_row; }

  Tiling tiling;
  int threads_in_row;
  int threads;
};

template <class Scheme, class Real, int kSteps>
class StackedThread {
 public:
  using Pack = ThreadPack<Real>;
  using Block = StackedBlock<Real, kSteps>;
  using Memory = CarriedMemory<Pack, Scheme::kLayerMemories>;
  /// By plane, in a ring. Its index is not constant, so it costs no registers outside the layers.
  using Carried = std::array<typename Memory::Carried, kSteps>;

  UNDULA_INLINE StackedThread(const Sweep<Real>& sweep, const Block& block, unsigned tile, int thread,
                              Message<Real>* messages, Carried& carried)
      : sweep_(sweep), block_(block), messages_(messages), carried_(carried), thread_(thread) {
    const std::array<int, 3> corner = block.tiling.corner_of(tile);
    const int i = (thread % block.threads_in_row - Block::kThreadsBefore) * Pack::kWidth;
    const int j = thread / block.threads_in_row - kSteps;
    front_ = {corner[0] + i, corner[1] + j, std::max(corner[2] - kSteps, 0) - 1};
    first_plane_ = corner[2];
    end_plane_ = std::min(corner[2] + block.tiling.size[2], sweep.axis[2].count);
    inside_ = front_[0] >= 0 && front_[0] < sweep.axis[0].used && front_[1] >= 0 && front_[1] < sweep.axis[1].count;
    in_tile_ = inside_ && i >= 0 && i < block.tiling.size[0] && j >= 0 && j < block.tiling.size[1];
    offset_ = sweep.offset(front_);
    if (inside_) above_ = {Pack::load(input(0) + plane_stride()), Pack::load(input(1) + plane_stride())};
  }

  UNDULA_INLINE bool finished() const { return front_[2] + 2 > end_plane_ + kSteps - 1; }

  /// Hands each step's plane on to the next step, and reads a new one for the first.
  UNDULA_INLINE void move_on() {
    ++front_[2];
    offset_ += plane_stride();
    below_ = {planes_[kSteps - 1].fields[3], planes_[kSteps - 1].fields[4]};
    UNDULA_UNROLL
    for (int step = kSteps - 1; step > 0; --step) planes_[step] = planes_[step - 1];
    planes_[0] = {};
    if (!is_live(0)) return;
    planes_[0] = {{above_[0], above_[1], Pack::load(input(2)), Pack::load(input(3)), Pack::load(input(4)),
                   Pack::load(input(5))},
                  sweep_.pack_at(front_)};
    above_ = {Pack::load(input(0) + plane_stride()), Pack::load(input(1) + plane_stride())};
    if (front_[2] + 1 < std::min(end_plane_ + kSteps - 1, sweep_.axis[2].count)) prefetch_next_plane();
    planes_[0].mark = sweep_.pass.find_mark(sweep_.row_of(front_), static_cast<unsigned>(front_[0]) / kPackWidth);
  }

  template <int kStep>
  UNDULA_INLINE void first_half() {
    std::array<Pack, 6>& fields = planes_[kStep].fields;
    if (is_live(kStep)) {
      auto site = site_of(kStep);
      if constexpr (kStep == 0) {
        const Index row = sweep_.axis[1].stride;
        meet_next(site, Pack::load(input(0) + row), Pack::load(input(2) + row),
                  {input(1)[Pack::kWidth], input(2)[Pack::kWidth]}, above_[0], above_[1]);
      } else {
        const Message<Real>& next_row = message(block_.threads_in_row);
        meet_next(site, next_row.first_x, next_row.first_z, message(1).first_front,
                  planes_[kStep - 1].fields[0], planes_[kStep - 1].fields[1]);
      }
      drive(kStep, 3);
      Scheme::template update<0>(site);
    }
    turn_ = block_.threads + block_.threads_in_row - turn_;
    Message<Real>& mine = message(0);
    mine.second_x = fields[3];
    mine.second_z = fields[5];
    mine.second_last = {fields[4].lane[Pack::kWidth - 1], fields[5].lane[Pack::kWidth - 1]};
    if constexpr (kStep + 1 < kSteps) {
      const std::array<Pack, 6>& waiting = planes_[kStep + 1].fields;
      mine.first_x = waiting[0];
      mine.first_z = waiting[2];
      mine.first_front = {waiting[1].lane[0], waiting[2].lane[0]};
    }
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
    Scheme::template update<1>(site);
    drive(kStep, 0);
    tap(kStep);
    UNDULA_UNROLL
    for (int field = 0; field < (kLast ? 6 : 0); ++field)
      fields[field].store(sweep_.next + offset_ - kStep * plane_stride() + field * sweep_.field_size);
  }

 private:
  using Site = RegisterSite<Pack, Memory>;

  struct Plane {
    std::array<Pack, 6> fields{};
    std::uint32_t pack = 0;
    int mark = -1;
  };

  UNDULA_INLINE Index plane_stride() const { return sweep_.axis[2].stride; }
  UNDULA_INLINE const Real* input(int field) const { return sweep_.state + offset_ + field * sweep_.field_size; }
  UNDULA_INLINE Message<Real>& message(int threads_on) const {
    return messages_[block_.threads_in_row + turn_ + thread_ + threads_on];
  }

  /// Whether a step's plane is in the grid, and near enough to the tile to matter.
  UNDULA_INLINE bool is_live(int step) const {
    const int plane = front_[2] - step;
    return inside_ && plane >= std::max(first_plane_ - kSteps + step, 0) && plane < sweep_.axis[2].count;
  }
  UNDULA_INLINE bool is_kept(int step) const {
    return in_tile_ && front_[2] - step >= first_plane_ && front_[2] - step < end_plane_;
  }

  UNDULA_INLINE Site site_of(int step) {
    const int plane = front_[2] - step;
    const Memory memory{carried_[static_cast<unsigned>(plane) % kSteps], step == 0, step + 1 == kSteps, is_kept(step)};
    return {planes_[step].fields, {sweep_, {front_[0], front_[1], plane}, memory},
            sweep_.coefficients(planes_[step].pack, front_[0]), {}};
  }

  /// Gives a site the first vector in the next row, point and plane.
  static UNDULA_INLINE void meet_next(Site& site, const Pack& x_in_row, const Pack& z_in_row, Edges<Real> after,
                                      const Pack& x_above, const Pack& y_above) {
    site.neighbour[0][1] = x_in_row;
    site.neighbour[2][1] = z_in_row;
    site.neighbour[1][0] = site.fields[1].followed_by(after.y);
    site.neighbour[2][0] = site.fields[2].followed_by(after.z);
    site.neighbour[0][2] = x_above;
    site.neighbour[1][2] = y_above;
  }

  UNDULA_INLINE void drive(int step, int first_field) {
    Plane& plane = planes_[step];
    if (plane.mark < 0) return;
    const Real* increments = sweep_.pass.increments_of(sweep_.pass.marks[plane.mark], step);
    if (increments == nullptr) return;
    UNDULA_UNROLL
    for (int n = 0; n < 3; ++n) {
      plane.fields[first_field + n] =
          plane.fields[first_field + n] + Pack::load(increments + (first_field + n) * kPackWidth + place_in_run());
    }
  }

  UNDULA_INLINE void tap(int step) const {
    const Plane& plane = planes_[step];
    if (plane.mark < 0 || !is_kept(step)) return;
    Real* taps = sweep_.pass.taps_of(sweep_.pass.marks[plane.mark], step);
    if (taps == nullptr) return;
    UNDULA_UNROLL
    for (int field = 0; field < 6; ++field) plane.fields[field].store(taps + field * kPackWidth + place_in_run());
  }

  UNDULA_INLINE unsigned place_in_run() const { return static_cast<unsigned>(front_[0]) % kPackWidth; }

  UNDULA_INLINE void prefetch_next_plane() const {
    const std::array next{front_[0], front_[1], front_[2] + 1};
    UNDULA_UNROLL
    for (int field = 0; field < 6; ++field) prefetch(input(field) + (field < 2 ? 2 : 1) * plane_stride());
    prefetch(sweep_.pack_address(next));
    prefetch_layers(sweep_, next, 0, Scheme::kLayerMemories);
  }

  const Sweep<Real>& sweep_;
  const Block& block_;
  Message<Real>* messages_;
  Carried& carried_;
  int thread_;
  int turn_ = 0;                         ///< Where the latest set of messages starts.
  typename Sweep<Real>::Point front_{};  ///< The first step's point.
  int first_plane_ = 0;
  int end_plane_ = 0;
  bool inside_ = false;
  bool in_tile_ = false;
  Index offset_ = 0;
  std::array<Plane, kSteps> planes_{};  ///< By step.
  std::array<Pack, 2> above_{};         ///< Fields 0 and 1 above the first step's plane, before the pass.
  std::array<Pack, 2> below_{};         ///< Fields 3 and 4 below the last step's plane, after it.
};

}  // namespace undula::gpu
