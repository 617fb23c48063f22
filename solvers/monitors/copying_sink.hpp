#pragma once

#include <set>
#include <string>
#include <vector>

#include "solvers/monitors/memory_sink.hpp"

namespace undula {

/// Passes the records of one shot on, and keeps those of some monitors too.
class CopyingSink final : public Sink {
 public:
  /// Both must outlive it.
  CopyingSink(Sink& sink, const std::set<std::string>& monitors) : sink_(sink), monitors_(monitors) {}

  int declare(Series series) override {
    const int in_copy = monitors_.contains(series.name) ? copy.declare(series) : -1;
    ids_.push_back({sink_.declare(std::move(series)), in_copy});
    return static_cast<int>(ids_.size()) - 1;
  }

  void append(int series, int variable, Index records, const Slab& slab, const void* values) override {
    if (ids_[series].in_copy >= 0) copy.append(ids_[series].in_copy, variable, records, slab, values);
    sink_.append(ids_[series].in_sink, variable, records, slab, values);
  }

  void append_from_device(int series, int variable, Index records, const Slab& slab,
                          const DeviceBytes& values) override {
    if (ids_[series].in_copy >= 0)
      copy.append_from_device(ids_[series].in_copy, variable, records, slab, values);
    sink_.append_from_device(ids_[series].in_sink, variable, records, slab, values);
  }

  MemorySink copy{MemorySink::Place::device};

 private:
  struct Ids {
    int in_sink;
    int in_copy;
  };

  Sink& sink_;
  const std::set<std::string>& monitors_;
  std::vector<Ids> ids_;
};

}  // namespace undula
