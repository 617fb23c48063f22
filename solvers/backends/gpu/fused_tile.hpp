#pragma once

#include "solvers/backends/gpu/prefetch.hpp"
#include "solvers/backends/gpu/tiling.hpp"
#include "solvers/backends/stretch.hpp"

// One step in one pass, from one copy of the fields to another. It suits a scheme of two vectors,
// fields 0 to 2 and 3 to 5, in which the first half-step advances the second by the forward curl of
// the first, and the second half-step the first by the backward curl of the second.
//
// A block marches through the planes of its tile. Each thread carries its pack from plane to plane
// in registers, and passes the first half-step's result to its neighbours through shared memory.
// The threads below and to the left of the tile redo that half-step for their neighbours' sake.
//
// This file is plain C++, so that tests can run a block's threads in turn on the CPU.
namespace undula::gpu {

/// A site whose fields and neighbours are already in registers.
template <class PackType, Layers kLayers>
struct RegisterSite {
  using Pack = PackType;
  using Real = typename Pack::Real;

  std::array<Pack, 6>& fields;
  Stretch<Pack, kLayers> stretch;
  const Real* coefficients;
  std::array<std::array<Pack, 3>, 3> neighbour;  ///< By component, then axis.

  UNDULA_INLINE Pack value(int field) const { return fields[field]; }
  UNDULA_INLINE void store(int field, const Pack& value) const { fields[field] = value; }
  UNDULA_INLINE Pack coefficient(int n) const { return Pack::load(coefficients + n * kPackWidth); }

  template <int N, class Which>
  UNDULA_INLINE auto derivatives(int first_memory, const Which& which) const {
    return stretch.template derivatives<N>(first_memory, which, [&](int axis, int n) UNDULA_LAMBDA {
      const Derivative wanted = which(axis, n);
      const Pack& beside = neighbour[wanted.field % 3][axis];
      return wanted.at == kBetweenNodes ? beside - fields[wanted.field] : fields[wanted.field] - beside;
    });
  }
};

/// What the threads of a block tell each other about one plane.
template <class Real, int kThreads>
struct SharedPlane {
  std::array<ThreadPack<Real>, kThreads> x;
  std::array<ThreadPack<Real>, kThreads> z;
  std::array<Real, kThreads> last_y;
};

/// Whether a block's tile, and the rim below it, lie clear of every absorbing layer.
template <class Real>
UNDULA_INLINE bool is_plain(const Sweep<Real>& sweep, const Tiling& tiling, unsigned block) {
  const std::array<int, 3> corner = tiling.corner_of(block);
  bool plain = true;
  UNDULA_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const int width = axis == 0 ? ThreadPack<Real>::kWidth : 1;
    plain = plain && std::max(corner[axis] - 1, 0) * width >= sweep.axis[axis].low_end &&
            std::min((corner[axis] + tiling.size[axis]) * width, sweep.axis[axis].count) <=
                sweep.axis[axis].high_begin;
  }
  return plain;
}

template <class Scheme, class Real, Layers kLayers = Layers::any>
class FusedThread {
 public:
  using Pack = ThreadPack<Real>;

  UNDULA_INLINE FusedThread(const Sweep<Real>& sweep, const Tiling& tiling, unsigned block, int thread)
      : sweep_(sweep), thread_(thread), packs_in_row_(tiling.size[0]) {
    // The threads to the left of the tile come last, so that the others' loads stay aligned.
    const int first_on_left = packs_in_row_ * (tiling.size[1] + 1);
    const int lane = thread < first_on_left ? thread % packs_in_row_ : -1;
    const int row = thread < first_on_left ? thread / packs_in_row_ : thread - first_on_left + 1;
    left_thread_ = lane > 0 ? thread - 1 : first_on_left + row - 1;
    const std::array<int, 3> corner = tiling.corner_of(block);
    at_[0] = (corner[0] + lane) * Pack::kWidth;
    at_[1] = corner[1] + row - 1;
    first_kept_plane_ = corner[2];
    end_plane_ = std::min(first_kept_plane_ + tiling.size[2], sweep.axis[2].count);
    at_[2] = std::max(first_kept_plane_ - 1, 0);
    inside_ = at_[0] >= 0 && at_[0] < sweep.axis[0].count && at_[1] >= 0 && at_[1] < sweep.axis[1].count;
    in_tile_ = inside_ && lane >= 0 && row > 0;
    if (!inside_) return;
    offset_ = sweep.offset(at_);
    above_ = {Pack::load(input(0)), Pack::load(input(1))};
    pack_ = sweep.pack_at(at_);
  }

  UNDULA_INLINE bool finished() const { return at_[2] == end_plane_; }
  UNDULA_INLINE int plane() const { return at_[2]; }

  template <class Shared>
  UNDULA_INLINE void first_half(Shared& shared) {
    below_ = {fields_[3], fields_[4]};
    if (inside_) {
      const Index row = sweep_.axis[1].stride;
      const Index plane = sweep_.axis[2].stride;
      fields_ = {
          above_[0],           above_[1], Pack::load(input(2)), Pack::load(input(3)), Pack::load(input(4)),
          Pack::load(input(5))};
      above_ = {Pack::load(input(0) + plane), Pack::load(input(1) + plane)};
      RegisterSite<Pack, kLayers> site = this->site();
      site.neighbour[0][1] = Pack::load(input(0) + row);
      site.neighbour[2][1] = Pack::load(input(2) + row);
      site.neighbour[1][0] = fields_[1].followed_by(input(1)[Pack::kWidth]);
      site.neighbour[2][0] = fields_[2].followed_by(input(2)[Pack::kWidth]);
      site.neighbour[0][2] = above_[0];
      site.neighbour[1][2] = above_[1];
      if (kLayers == Layers::any) prefetch_layers(sweep_, at_, 0, Scheme::kLayerMemories);
      prefetch_next_plane();
      Scheme::template update<0>(site);
    }
    shared.x[thread_] = fields_[3];
    shared.z[thread_] = fields_[5];
    shared.last_y[thread_] = fields_[4].lane[Pack::kWidth - 1];
  }

  /// Needs every thread's first_half() of this plane, and moves on to the next.
  template <class Shared>
  UNDULA_INLINE void second_half(const Shared& shared) {
    RegisterSite<Pack, kLayers> site = this->site();
    if (inside_ && at_[2] + 1 < end_plane_) next_pack_ = sweep_.pack_at({at_[0], at_[1], at_[2] + 1});
    if (kept()) {
      site.neighbour[0][1] = shared.x[thread_ - packs_in_row_];
      site.neighbour[2][1] = shared.z[thread_ - packs_in_row_];
      site.neighbour[1][0] = fields_[4].preceded_by(shared.last_y[left_thread_]);
      site.neighbour[2][0] = fields_[5].preceded_by(shared.z[left_thread_].lane[Pack::kWidth - 1]);
      site.neighbour[0][2] = below_[0];
      site.neighbour[1][2] = below_[1];
      Scheme::template update<1>(site);
      UNDULA_UNROLL
      for (int field = 0; field < 6; ++field)
        fields_[field].store(sweep_.next + offset_ + field * sweep_.field_size);
    }
    ++at_[2];
    offset_ += sweep_.axis[2].stride;
    pack_ = next_pack_;
  }

 private:
  UNDULA_INLINE const Real* input(int field) const {
    return sweep_.state + offset_ + field * sweep_.field_size;
  }
  UNDULA_INLINE bool kept() const { return in_tile_ && at_[2] >= first_kept_plane_; }

  UNDULA_INLINE RegisterSite<Pack, kLayers> site() {
    return {fields_, {sweep_, at_, kept()}, sweep_.coefficients(pack_, at_[0]), {}};
  }

  UNDULA_INLINE void prefetch_next_plane() const {
    constexpr int kThreadsOnALine = 4;
    if (at_[2] + 1 == end_plane_ || thread_ % kThreadsOnALine != 0) return;
    UNDULA_UNROLL
    for (int field = 0; field < 6; ++field)
      prefetch(input(field) + (field < 2 ? 2 : 1) * sweep_.axis[2].stride);
  }

  const Sweep<Real>& sweep_;
  int thread_;
  int packs_in_row_;
  int left_thread_ = 0;
  typename Sweep<Real>::Point at_{};
  int first_kept_plane_ = 0;
  int end_plane_ = 0;
  bool inside_ = false;
  bool in_tile_ = false;
  Index offset_ = 0;
  std::uint32_t pack_ = 0;
  std::uint32_t next_pack_ = 0;
  std::array<Pack, 6> fields_{};
  std::array<Pack, 2> above_{};  ///< Fields 0 and 1 in the next plane, before the step.
  std::array<Pack, 2> below_{};  ///< Fields 3 and 4 in the previous plane, after it.
};

}  // namespace undula::gpu
