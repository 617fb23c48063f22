#pragma once

// Each source in this folder lists the schemes of one physics. The build compiles it once for each
// instruction set and once for the GPU, and that decides what UNDULA_KERNELS makes of them.
#ifdef UNDULA_INSTRUCTION_SET
#include "solvers/backends/cpu/step.hpp"
#else
#include "solvers/backends/gpu/gpu_kernels.cuh"
#endif
