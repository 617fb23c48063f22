#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "solvers/monitors/sink.hpp"

namespace undula {

/// Keeps the records of a shot until it is their turn to go to another sink.
class HeldRecords final : public Sink {
 public:
  int declare(Series series) override {
    series_.push_back(std::move(series));
    return static_cast<int>(series_.size()) - 1;
  }

  void append(int series, int variable, Index records, const Slab& slab, const void* values) override {
    Index bytes = values != nullptr ? records * series_[series].as_for(variable).bytes_per_value() : 0;
    for (const Index count : slab.count) bytes *= count;
    const auto* first = static_cast<const std::byte*>(values);
    pieces_.push_back({series, variable, records, slab, {first, first + bytes}});
  }

  void append_from_device(int series, int variable, Index records, const Slab& slab,
                          const DeviceBytes& values) override {
    if (values.bytes.empty()) return append(series, variable, records, slab, nullptr);
    pieces_.push_back({series, variable, records, slab, {}, values.copy()});
  }

  /// It is then empty.
  void pass_on(Sink& sink) {
    std::vector<int> ids;
    for (Series& series : std::exchange(series_, {})) ids.push_back(sink.declare(std::move(series)));
    for (const Piece& piece : std::exchange(pieces_, {})) {
      if (const auto& kept = piece.on_device) {
        sink.append_from_device(ids[piece.series], piece.variable, piece.records, piece.slab,
                                {kept->backend(), {kept->data(), kept->bytes()}});
      } else {
        sink.append(ids[piece.series], piece.variable, piece.records, piece.slab,
                    piece.values.empty() ? nullptr : piece.values.data());
      }
    }
  }

 private:
  struct Piece {
    int series;
    int variable;
    Index records;
    Slab slab;
    std::vector<std::byte> values;
    std::shared_ptr<const Buffer<std::byte>> on_device{};  ///< Instead.
  };

  std::vector<Series> series_;
  std::vector<Piece> pieces_;
};

}  // namespace undula
