#pragma once

#include <array>

#include "solvers/core/portable.hpp"

namespace undula::gpu {

#if __CUDA_ARCH__ >= 800
inline constexpr bool kCopiesAsynchronously = true;
#else
inline constexpr bool kCopiesAsynchronously = false;
#endif

/// Copies 16 bytes to shared memory, where the hardware can without waiting for them.
template <class Pack>
UNDULA_INLINE void copy_soon(Pack* shared, const typename Pack::Real* from) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
  *shared = Pack::load(from);
#endif
}

UNDULA_INLINE void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// Values that one thread asks for now and takes after wait_for_copies(). They wait in shared memory if
/// they can get there by themselves, and otherwise in registers.
template <class Pack, int kPacks, int kStride>
class Inbox {
 public:
  static constexpr int kSharedPacks = kCopiesAsynchronously ? kPacks : 0;

  UNDULA_INLINE explicit Inbox(Pack* first_shared) : first_(first_shared) {}

  UNDULA_INLINE void order(int n, const typename Pack::Real* from) {
    if (kCopiesAsynchronously) return copy_soon(first_ + n * kStride, from);
    packs_[n] = Pack::load(from);
  }
  UNDULA_INLINE Pack take(int n) const { return kCopiesAsynchronously ? first_[n * kStride] : packs_[n]; }

 private:
  Pack* first_;
  std::array<Pack, kPacks> packs_{};
};

}  // namespace undula::gpu
