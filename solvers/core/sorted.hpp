#pragma once

#include <algorithm>
#include <vector>

namespace undula {

template <class T>
void sort_and_drop_repeats(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace undula
