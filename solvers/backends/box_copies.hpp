#pragma once

#include "solvers/backends/buffer.hpp"

namespace undula {

/// Boxes to move again and again, held where the back end can read them.
class BoxCopies {
 public:
  BoxCopies() = default;
  BoxCopies(Backend& backend, const std::vector<BoxCopy>& list) : boxes_(backend, list) {
    for (const BoxCopy& box : list)
      largest_ = std::max(largest_, box.extents[0] * box.extents[1] * box.extents[2]);
  }

  template <class Real>
  CopyBoxes<Real> between(const Real* source, Real* target) const {
    return {boxes_.size(), boxes_.data(), largest_, source, target};
  }

 private:
  Buffer<BoxCopy> boxes_;
  Index largest_ = 0;
};

}  // namespace undula
