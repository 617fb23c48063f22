#pragma once

#include <memory>
#include <vector>

#include "solvers/core/huge_pages.hpp"

namespace undula {

template <class T>
struct UnfilledAllocator : std::allocator<T> {
  UnfilledAllocator() = default;
  template <class Other>
  explicit UnfilledAllocator(const UnfilledAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* data = std::allocator<T>::allocate(count);
    ask_for_huge_pages(data, count * sizeof(T));
    return data;
  }

  void construct(T* /*place*/) const {}
  void construct(T* place, const T& value) const { *place = value; }
};

/// A vector of numbers whose resize() writes nothing. The threads that fill a large one then share the cost
/// of its first touch.
template <class T>
using UnfilledVector = std::vector<T, UnfilledAllocator<T>>;

}  // namespace undula
