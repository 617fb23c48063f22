#pragma once

#include "job/stepping/placed_job.hpp"

namespace undula {

/// Throws InputError for the keys that could have no effect on a run into a sink.
void refuse_keys_that_need_a_folder(LoadedConfig& config);

/// Set-up is counted from when `clock` started.
Summary run_into_sink(PlacedJob& job, Sink& sink, const Stopwatch& clock);

/// Of a job that was run into a sink before its gradient had an objective. None if it was stopped.
std::optional<Gradient> catch_up_on_gradient(PlacedJob& job);

}  // namespace undula
