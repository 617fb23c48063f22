#pragma once

#include <functional>

#include "solvers/engine/state/subdomain.hpp"

namespace undula {

/// Those that the initial pressure reaches.
Box initial_nodes(const Scenario& scenario);

/// Takes cleared fields to the scenario's initial pressure, at rest. A step also needs the fields just before
/// that, which are those just after it, mirrored in time. So the job's own kernels work them out.
///
/// `advance` runs one phase's kernel and nothing else, and `refresh_images` mends those behind all walls.
template <class Real>
void start_at_rest(const Context& context, const StateLayout& layout, Subdomain<Real>& subdomain,
                   const std::function<void(int phase)>& advance,
                   const std::function<void()>& refresh_images);

}  // namespace undula
