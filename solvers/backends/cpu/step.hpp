#pragma once

#include "solvers/backends/cpu/rows.hpp"
#include "solvers/backends/cpu/skewed_pass.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

/// Shares the rows among the threads, each of which takes its own through all planes a band at a time.
template <class Real, class Work>
UNDULA_INLINE void for_each_row(const Sweep<Real>& shared, int band, Work work) {
#pragma omp parallel num_threads( \
    threads_for(Index{shared.axis[0].count} * shared.axis[1].count * shared.axis[2].count))
  {
    const FlushSubnormals flush;
    // No store can reach a private copy, so its weights stay in registers.
    const Sweep<Real> sweep = shared;
    const RowBlock block = block_of_thread(
        sweep.axis[1].count, sweep.axis[2].count,
        team_parts(sweep.axis[1].count, sweep.axis[2].count, omp_get_num_threads()), omp_get_thread_num());
    for (int first = block.row_begin; first < block.row_end; first += band) {
      for (int k = block.plane_begin; k < block.plane_end; ++k) {
        const int end = first + band < block.row_end ? first + band : block.row_end;
        for (int j = first; j < end; ++j) work(sweep, Row::in_band(j, k, first, end, block.plane_end));
      }
    }
  }
}

template <int kRadius, class Real>
UNDULA_INLINE void remember_span(const Sweep<Real>& sweep, int axis, int begin, int end, const Row& row) {
  for (int i = begin; i < end; i += Simd<Real>::kWidth)
    remember_slope<kRadius, Simd<Real>>(sweep, axis, {i, row.j, row.k});
}

template <int kRadius, class Real>
UNDULA_INLINE void remember_row_ends(const Sweep<Real>& sweep, const Row& row) {
  remember_span<kRadius>(sweep, 0, 0, sweep.axis[0].damped_low_end, row);
  remember_span<kRadius>(sweep, 0, sweep.axis[0].damped_high_begin, sweep.axis[0].count, row);
}

template <class Scheme, int kHalf, class Real>
void half_step(const Sweep<Real>& whole) {
  // A plane of each field and array passes through the cache, and several of those in columns.
  constexpr std::size_t kPlanes = Scheme::kFields + Scheme::kDenseArrays + 1 +
                                  2 * Scheme::kRadius * Scheme::template columns<kHalf>().size();
  for_each_row(whole, rows_in_cache(kPlanes * sizeof(Real) * whole.axis[0].count),
               [](const Sweep<Real>& sweep, const Row& row) UNDULA_LAMBDA {
                 if (Scheme::kForm == SchemeForm::second_order && sweep.whole_rows)
                   remember_row_ends<Scheme::kRadius>(sweep, row);
                 update_row<Scheme, kHalf>(sweep, row);
               });
}

template <int kRadius, class Real>
void remember_slopes(const Sweep<Real>& whole) {
  if (!whole.has_layers()) return;
  for_each_row(whole, whole.axis[1].count, [](const Sweep<Real>& sweep, const Row& row) UNDULA_LAMBDA {
    if (!sweep.whole_rows) remember_row_ends<kRadius>(sweep, row);
    if (sweep.axis[1].is_damped(row.j)) remember_span<kRadius>(sweep, 1, 0, sweep.axis[0].used, row);
    if (sweep.axis[2].is_damped(row.k)) remember_span<kRadius>(sweep, 2, 0, sweep.axis[0].used, row);
  });
}

template <class Scheme, class Real>
void step(const Sweep<Real>& sweep, [[maybe_unused]] int phase) {
  if constexpr (Scheme::kForm == SchemeForm::curl_pair) {
    SkewedPass<Scheme, Real>::advance(
        sweep, rows_in_skewed_band(sizeof(Real) * Scheme::kFields * sweep.axis[0].count, sweep.pass.steps));
  } else if (phase == 1) {
    half_step<Scheme, 1>(sweep);
  } else if constexpr (Scheme::kForm == SchemeForm::second_order) {
    remember_slopes<Scheme::kRadius>(sweep);
  } else {
    half_step<Scheme, 0>(sweep);
  }
}

}  // namespace undula::UNDULA_INSTRUCTION_SET

/// Builds a scheme's kernels for this instruction set, in both precisions.
#define UNDULA_KERNELS(...)                                                                          \
  template void undula::UNDULA_INSTRUCTION_SET::step<__VA_ARGS__>(const undula::Sweep<float>&, int); \
  template void undula::UNDULA_INSTRUCTION_SET::step<__VA_ARGS__>(const undula::Sweep<double>&, int)
