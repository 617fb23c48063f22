#pragma once

#include "solvers/backends/cpu/fused_rows.hpp"

namespace undula::UNDULA_INSTRUCTION_SET {

template <class Scheme, class Real>
void step(const Sweep<Real>& sweep) {
  FusedRows<Scheme, Real>::advance(sweep);
}

}  // namespace undula::UNDULA_INSTRUCTION_SET
