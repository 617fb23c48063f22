#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/segy/gather_geometry.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

struct SegyPlan {
  double sample_interval = 0;  ///< seconds
  Index samples = 0;
  Index traces_per_gather = 0;
  double largest_coordinate = 0;         ///< the greatest magnitude of any x, y or z in the file
  std::vector<std::string> description;  ///< lines for the text header
  MidpointBins bins{};
};

/// Throws InputError, with no path or location, if SEG-Y's headers cannot hold these.
void check_segy_limits(double sample_interval, Index samples);

/// Creates the file, or empties it, and writes its headers: revision 1, big-endian IEEE floats, EBCDIC.
void start_segy(const std::filesystem::path& path, const SegyPlan& plan);

/// Writes whole traces of a gather, one after another in `samples`, from receiver `first_trace` (from 0) on.
/// Each goes to its final place, so they may come in any order. Errors leave the file's name to the caller.
void write_segy_traces(const std::filesystem::path& path, const SegyPlan& plan, const GatherGeometry& gather,
                       Index first_trace, std::span<const float> samples);

}  // namespace undula
