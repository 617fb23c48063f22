#pragma once

#include <optional>

#include "io/hdf5/part_file.hpp"
#include "io/hdf5/results_index.hpp"
#include "io/results_folder.hpp"

namespace undula {

/// Writes records to a part file. A commit closes it and replaces the index, so at any moment the
/// folder holds whole, readable results up to the last commit.
class ResultsWriter final : public Sink {
 public:
  /// Touches no file until the first append() or commit().
  ResultsWriter(const ResultsFolder& folder, Communicator communicator, ResultsIndex heading);

  int declare(Series series) override;
  void append(int series, int variable, Index records, const Slab& slab, const void* values) override;

  void commit(const std::string& status);

 private:
  const ResultsFolder& folder_;
  Communicator communicator_;
  ResultsIndex index_;
  std::optional<PartFile> part_;
  ResultsIndex::Part pending_;
};

}  // namespace undula
