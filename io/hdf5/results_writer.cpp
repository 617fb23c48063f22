#include "io/hdf5/results_writer.hpp"

namespace undula {

ResultsWriter::ResultsWriter(const ResultsFolder& folder, Communicator communicator, ResultsIndex heading)
    : folder_(folder), communicator_(std::move(communicator)), index_(std::move(heading)) {}

int ResultsWriter::declare(Series series) {
  index_.series.push_back(std::move(series));
  return static_cast<int>(index_.series.size()) - 1;
}

void ResultsWriter::append(int series, int variable, Index records, const Slab& slab, const void* values) {
  if (!part_) {
    pending_ = {ResultsFolder::part_name(index_.parts.size()), {}};
    for (const Series& each : index_.series) pending_.records.emplace_back(each.variables.size());
    part_.emplace(folder_.path() / pending_.path, communicator_);
  }
  part_->append(index_.series[series], variable, records, slab, values);
  pending_.records[series][variable] += records;
}

void ResultsWriter::commit(const std::string& status) {
  if (part_) {
    part_->close();
    part_.reset();
    index_.parts.push_back(pending_);
  }
  communicator_.agree([&] {
    if (communicator_.is_root()) index_.write(folder_.index(), status);
  });
}

}  // namespace undula
