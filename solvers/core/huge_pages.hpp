#pragma once

#include <cstddef>
#include <vector>

namespace undula {

/// Asks for huge pages behind a large array that has not been written yet. Its first touch then takes a
/// fraction of the time.
void ask_for_huge_pages(void* data, std::size_t bytes);

inline std::vector<double> large_zeros(std::size_t count) {
  std::vector<double> zeros;
  zeros.reserve(count);
  ask_for_huge_pages(zeros.data(), count * sizeof(double));
  zeros.resize(count);
  return zeros;
}

}  // namespace undula
