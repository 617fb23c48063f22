#pragma once

#include <variant>

#include "solvers/backends/tasks/adjoint_signals.hpp"
#include "solvers/backends/tasks/correlating.hpp"
#include "solvers/backends/tasks/halos.hpp"
#include "solvers/backends/tasks/histories.hpp"
#include "solvers/backends/tasks/number_tasks.hpp"
#include "solvers/backends/tasks/painting.hpp"
#include "solvers/backends/tasks/power.hpp"
#include "solvers/backends/tasks/sampling.hpp"
#include "solvers/backends/tasks/smooth_lines.hpp"
#include "solvers/backends/tasks/sources.hpp"
#include "solvers/backends/tasks/sparse.hpp"
#include "solvers/backends/tasks/transforms.hpp"
#include "solvers/backends/tasks/warping.hpp"

// The small jobs between steps, each written once for every back end. Their pointers are to the back end's
// memory. Unless it says otherwise, a task is called once for each n below `count`.
namespace undula {

template <template <class> class... Kinds>
using TaskOf =
    std::variant<SumProducts, CopyNumbers, MixAlongAxis, WeighResiduals, Kinds<float>..., Kinds<double>...>;

using Task = TaskOf<Inject, PlanIncrements, MoveTaps, Sample, AddScaled, Scatter, Resample, Accumulate,
                    AddProducts, Dissipate, Gather, TransformRecords, PickTransforms, TurnPhases, CopyBoxes,
                    SampleSums, Amend, SmoothLines, KeepSample, TransformHistories, MultiplyTransforms,
                    CorrelateSample, StretchField, AddSquares, ScaleTraces, MixRecords, UnstretchSignals,
                    WarpTraces, PaintNodes, SharePacks, SlopesAtNodes>;

}  // namespace undula
