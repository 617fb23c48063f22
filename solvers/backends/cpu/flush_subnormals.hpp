#pragma once

#include <cstdint>

#include "solvers/core/portable.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace undula {

/// Makes this thread treat subnormal numbers as zero, for a scope. The front of a wave is full of
/// them, and they are several times slower. Every thread must do the same, or the bits would differ.
class FlushSubnormals {
 public:
  UNDULA_INLINE FlushSubnormals() : saved_(mode()) { set_mode(saved_ | kFlush); }
  UNDULA_INLINE ~FlushSubnormals() { set_mode(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kFlush = 0x8040;  // MXCSR: flush results, and read operands as zero
  static UNDULA_INLINE std::uint64_t mode() { return _mm_getcsr(); }
  static UNDULA_INLINE void set_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlush = 1U << 24U;  // FPCR.FZ
  static UNDULA_INLINE std::uint64_t mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static UNDULA_INLINE void set_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" ::"r"(mode)); }
#else
  static constexpr std::uint64_t kFlush = 0;
  static UNDULA_INLINE std::uint64_t mode() { return 0; }
  static UNDULA_INLINE void set_mode(std::uint64_t /*mode*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace undula
