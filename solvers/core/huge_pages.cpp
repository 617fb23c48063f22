#include "solvers/core/huge_pages.hpp"

#include <memory>

#include <sys/mman.h>

namespace undula {

void ask_for_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2U << 20U;
  if (bytes >= 4 * kHugePage && std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes, MADV_HUGEPAGE);
}

}  // namespace undula
