#pragma once

#include "solvers/backends/gpu/inbox.hpp"
#include "solvers/backends/stretch.hpp"

namespace undula::gpu {

/// The layers' memory at one thread's points, from when it is read before a pass until the last step
/// writes it. Registers could not hold it. That of the thread's first layer lies in shared memory, if the
/// block has room; where layers meet, the rest lies in the thread's own, which is much slower.
template <class Pack, int kMemories, int kSteps, int kStride>
class CarriedMemory {
 public:
  using Real = typename Pack::Real;
  using Point = std::array<int, 3>;

  /// One for each step, and the one that is on its way.
  static constexpr unsigned kPlanes = kSteps + 1;
  static constexpr int kSharedPacks = kPlanes * kMemories;
  using Own = std::array<std::array<Pack, kSharedPacks>, 3>;

  UNDULA_INLINE CarriedMemory(const Sweep<Real>& sweep, const Point& at, bool has_room, Pack* first_shared,
                              Own& own)
      : first_shared_(first_shared), own_(own) {
    if (!has_room) return;
    shared_axis_ = sweep.axis[0].in_layer(at[0]) ? 0 : (sweep.axis[1].in_layer(at[1]) ? 1 : 2);
  }

  UNDULA_INLINE void order(const Sweep<Real>& sweep, const Point& at) const {
    UNDULA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!sweep.axis[axis].in_layer(at[axis])) continue;
      if (axis != shared_axis_) {
        store<kMemories>(at, axis, 0, StoredMemory<Pack>{}.template load<kMemories>(sweep, at, axis, 0));
        continue;
      }
      const Real* memory = sweep.state + sweep.memory_offset(axis, at);
      UNDULA_UNROLL
      for (int n = 0; n < kMemories; ++n) copy_soon(shared(at, n), memory + n * sweep.axis[axis].memory_size);
    }
  }

  /// What a Stretch sees of it in one step.
  struct InStep {
    const CarriedMemory& carried;
    bool last;
    bool kept;  ///< A point that several threads work out is kept by only one.

    template <int N>
    UNDULA_INLINE std::array<Pack, N> load(const Sweep<Real>& /*sweep*/, const Point& at, int axis,
                                           int first) const {
      return carried.template load<N>(at, axis, first);
    }

    template <int N>
    UNDULA_INLINE void store(const Sweep<Real>& sweep, const Point& at, int axis, int first,
                             const std::array<Pack, N>& values) const {
      if (!last) carried.template store<N>(at, axis, first, values);
      if (last && kept) StoredMemory<Pack>{}.template store<N>(sweep, at, axis, first, values);
    }
  };

 private:
  static UNDULA_INLINE unsigned place(const Point& at, int n) {
    return static_cast<unsigned>(at[2]) % kPlanes * kMemories + n;
  }
  UNDULA_INLINE Pack* shared(const Point& at, int n) const { return first_shared_ + place(at, n) * kStride; }

  template <int N>
  UNDULA_INLINE std::array<Pack, N> load(const Point& at, int axis, int first) const {
    std::array<Pack, N> values;
    visit<N>(at, axis, first, [&](int n, const Pack& held) UNDULA_LAMBDA { values[n] = held; });
    return values;
  }

  template <int N>
  UNDULA_INLINE void store(const Point& at, int axis, int first, const std::array<Pack, N>& values) const {
    visit<N>(at, axis, first, [&](int n, Pack& held) UNDULA_LAMBDA { held = values[n]; });
  }

  template <int N, class Work>
  UNDULA_INLINE void visit(const Point& at, int axis, int first, const Work& work) const {
    if (axis == shared_axis_) {
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) work(n, *shared(at, first + n));
    } else {
      UNDULA_UNROLL
      for (int n = 0; n < N; ++n) work(n, own_[axis][place(at, first + n)]);
    }
  }

  Pack* first_shared_;
  int shared_axis_ = -1;
  Own& own_;
};

}  // namespace undula::gpu
