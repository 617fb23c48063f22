#pragma once

#include <array>
#include <cstdint>

#include "solvers/backends/common_packs.hpp"
#include "solvers/backends/pass.hpp"
#include "solvers/core/grid/pole_run.hpp"
#include "solvers/core/grid/scheme.hpp"

namespace undula {

/// What a kernel knows of one storage axis. Indices count from the first stored point.
template <class Real>
struct SweepAxis {
  int count = 0;     ///< Along a row, padded to whole packs.
  int used = 0;      ///< The same without the padding.
  Index stride = 0;  ///< Between neighbours in a field.

  // The halo lies outside these.
  int owned_begin = 0;
  int owned_end = 0;

  // By stagger, then index. `scale` turns a difference into a derivative, and so holds the spacing
  // and the walls; the other two are those of LayerPoint.
  std::array<const Real*, 2> scale{};
  std::array<const Real*, 2> decay{};
  std::array<const Real*, 2> gain{};

  // The absorbing layers lie below `low_end` and from `high_begin` on. Their memory is stored as
  // though the points between were cut out, in one array for each derivative along this axis.
  int low_end = 0;
  int high_begin = 0;
  Index memory_start = 0;
  Index memory_size = 0;
  std::array<Index, 3> memory_stride{};

  // The same without the margin in which a second-order scheme only reads the memory.
  int damped_low_end = 0;
  int damped_high_begin = 0;

  // Between these there is no layer, and both scales are 1.
  int plain_begin = 0;
  int plain_end = 0;

  UNDULA_INLINE bool in_layer(int index) const { return index < low_end || index >= high_begin; }
  UNDULA_INLINE bool is_damped(int index) const {
    return index < damped_low_end || index >= damped_high_begin;
  }
  UNDULA_INLINE bool is_plain(int index) const { return index >= plain_begin && index < plain_end; }
};

/// The points that one call of a kernel advances. A neighbour waits for the borders, so those can be taken
/// first, and the interior while they travel. The borders include all points outside [begin, end), and
/// as many more as suits the kernel.
struct Share {
  enum Part { kWhole, kBorders, kInterior };

  Part part = kWhole;
  std::array<int, 3> begin{};
  std::array<int, 3> end{};

  /// The CPU's first thread calls this now and then, since MPI moves messages only while it is called.
  void (*meanwhile)(void* context) = nullptr;
  void* context = nullptr;
};

/// All that a kernel needs to advance one rank's points by a pass. It treats them as a grid of
/// their own, with zeros around: what that spoils is the halo, which the next exchange mends.
template <class Real>
struct Sweep {
  using Point = std::array<int, 3>;

  const Real* state = nullptr;  ///< The fields, then the layers' memory.
  Real* next = nullptr;         ///< Where the step writes: `state` itself, or a second copy.
  Index origin = 0;
  Index field_size = 0;  ///< Negative while a second-order scheme's two fields have changed places.
  std::array<SweepAxis<Real>, 3> axis{};
  const std::uint32_t* pack_of_run = nullptr;  ///< See PackedCoefficients.
  const Real* packs = nullptr;
  int pack_size = 0;
  const CommonPacks<Real>* common_packs = nullptr;  ///< On the host.
  const Real* dense = nullptr;                      ///< Instead of packs; see paint_dense().
  const PoleRun* pole_runs = nullptr;               ///< By run, if the scheme is dispersive.
  Real* pole_state = nullptr;
  Real* next_pole_state = nullptr;  ///< As `next` is to `state`.
  int most_pole_rows = 0;           ///< Of any run.
  Point poles_begin{};              ///< The box around the runs that have any.
  Point poles_end{};
  Weights<Real> weights;
  /// A bit for each field that stays zero, since no source drives its polarization of a flat grid.
  std::uint32_t idle_fields = 0;

  /// No rank has a part of a row. A second-order scheme's half 0 along rows may then wait for half 1.
  bool whole_rows = false;
  Pass<Real> pass;
  Share share;

  /// What a second-order scheme's step does to its two fields.
  UNDULA_INLINE void swap_fields() {
    origin += field_size;
    field_size = -field_size;
  }

  UNDULA_INLINE bool has_layers() const {
    return axis[0].memory_size + axis[1].memory_size + axis[2].memory_size > 0;
  }
  UNDULA_INLINE bool is_flat() const { return axis[2].stride == 0; }
  UNDULA_INLINE Point used_points() const { return {axis[0].used, axis[1].count, axis[2].count}; }

  UNDULA_INLINE Index offset(const Point& at) const {
    return origin + at[0] + at[1] * axis[1].stride + at[2] * axis[2].stride;
  }

  UNDULA_INLINE Index memory_offset(int along, const Point& at) const {
    const SweepAxis<Real>& layers = axis[along];
    const int cut_out = at[along] < layers.low_end ? 0 : layers.high_begin - layers.low_end;
    return layers.memory_start + at[0] + at[1] * layers.memory_stride[1] + at[2] * layers.memory_stride[2] -
           cut_out * layers.memory_stride[along];
  }

  UNDULA_INLINE Index row_of(const Point& at) const { return Index{at[2]} * axis[1].count + at[1]; }

  UNDULA_INLINE Index run_at(const Point& at) const {
    return row_of(at) * (static_cast<unsigned>(axis[0].count) / kPackWidth) +
           static_cast<unsigned>(at[0]) / kPackWidth;
  }

  UNDULA_INLINE std::uint32_t pack_at(const Point& at) const { return pack_of_run[run_at(at)]; }

  /// The first of a point's coefficients; the others follow kPackWidth apart.
  UNDULA_INLINE const Real* coefficients(std::uint32_t pack, int index) const {
    return packs + std::uint64_t{pack} * static_cast<unsigned>(pack_size) +
           static_cast<unsigned>(index) % kPackWidth;
  }
};

}  // namespace undula
