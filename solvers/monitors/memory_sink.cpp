#include "solvers/monitors/memory_sink.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "solvers/core/huge_pages.hpp"

namespace undula {
namespace {

/// A value of such bytes is NaN, and a bitwise AND with another leaves that.
constexpr std::byte kMissingByte{0xff};

template <class Real>
std::vector<double> as_doubles(const std::vector<std::byte>& bytes) {
  const auto* first = reinterpret_cast<const Real*>(bytes.data());
  return {first, first + bytes.size() / sizeof(Real)};
}

}  // namespace

void MemorySink::begin_job(const Scenario& scenario) {
  *this = {};
  survey_shots_ = std::ssize(scenario.shots);
  if (!scenario.sources.empty()) driven_port_ = scenario.sources.front().port.value_or(0);
  for (const MonitorRequest& monitor : scenario.monitors) {
    std::vector<Coordinate>& all = coordinates_.emplace_back(source_coordinates(scenario, survey_shots_));
    for (Coordinate& along : point_coordinates(scenario, monitor, survey_shots_))
      all.push_back(std::move(along));
  }
}

void MemorySink::begin_shot(Index shot) {
  shot_ = shot;
  shots_[shot].clear();
  series_.clear();
}

int MemorySink::declare(Series series) {
  series_.push_back(std::move(series));
  return static_cast<int>(series_.size()) - 1;
}

Index MemorySink::bytes_in_record(std::size_t series, std::size_t variable) const {
  const Series one = series_[series].as_for(variable);
  return static_cast<Index>(one.values_per_record()) * one.bytes_per_value();
}

void MemorySink::append(int id, int variable, Index records, const Slab& slab, const void* values) {
  const Series series = series_[id].as_for(variable);
  std::vector<std::byte>& kept = shots_[shot_][{id, variable}];
  const Index in_record = bytes_in_record(id, variable);
  if (!std::exchange(more_follow_, slab.more_follow))
    kept.resize(kept.size() + records * in_record, kMissingByte);
  if (values == nullptr) return;

  // The slab is copied a line of its last dimension at a time.
  const Index last = std::ssize(slab.count) - 1;
  const Index in_line = (last < 0 ? 1 : slab.count[last]) * series.bytes_per_value();
  Index lines = in_line > 0 ? records : 0;
  for (Index d = 0; d < last; ++d) lines *= slab.count[d];
  std::byte* added = kept.data() + kept.size() - records * in_record;
  for (Index line = 0; line < lines; ++line) {
    Index rest = line;
    Index place = 0;
    Index stride = series.bytes_per_value();
    for (Index d = last; d >= 0; --d) {
      place += stride * (slab.start[d] + (d == last ? 0 : rest % slab.count[d]));
      if (d < last) rest /= slab.count[d];
      stride *= series.dimensions[d].size;
    }
    std::memcpy(added + rest * in_record + place, static_cast<const std::byte*>(values) + line * in_line,
                in_line);
  }
}

Index MemorySink::records_of(std::size_t series) const {
  Index records = series_[series].records;
  for (std::size_t variable = 0; variable < series_[series].variables.size(); ++variable) {
    Index longest = 0;
    for (const auto& [shot, kept] : shots_) {
      if (const auto found = kept.find({series, variable}); found != kept.end())
        longest = std::max(longest, std::ssize(found->second) / bytes_in_record(series, variable));
    }
    records = std::min(records, longest);
  }
  return records;
}

MemorySink::Values MemorySink::values(Index shot) const {
  Values values;
  for (const auto& [place, bytes] : shots_.at(shot)) {
    const Series& series = series_[place.first];
    values[series.name + "/" + series.variables[place.second].name] =
        series.precision == Precision::float32 ? as_doubles<float>(bytes) : as_doubles<double>(bytes);
  }
  return values;
}

MemorySink::Array MemorySink::take(std::size_t series, std::size_t variable, Index records) {
  Array array;
  if (survey_shots_ > 0) array.shape.push_back(survey_shots_);
  if (series_[series].timed) array.shape.push_back(records);
  for (const Series::Dimension& dimension : series_[series].as_for(variable).dimensions)
    array.shape.push_back(dimension.size);
  const Index in_shot = records * bytes_in_record(series, variable);
  array.bytes.reserve(survey_shots_ * in_shot);
  ask_for_huge_pages(array.bytes.data(), array.bytes.capacity());
  for (Index shot = 0; shot < std::max<Index>(survey_shots_, 1); ++shot) {
    std::vector<std::byte> bytes = std::exchange(shots_[shot][{series, variable}], {});
    bytes.resize(in_shot, kMissingByte);
    if (survey_shots_ == 0) return {array.shape, std::move(bytes)};
    array.bytes.insert(array.bytes.end(), bytes.begin(), bytes.end());
  }
  return array;
}

void MemorySink::share(const Communicator& ranks) {
  if (ranks.size() == 1) return;
  for (Index shot = 0; shot < std::max<Index>(survey_shots_, 1); ++shot) {
    for (std::size_t series = 0; series < series_.size(); ++series) {
      for (std::size_t variable = 0; variable < series_[series].variables.size(); ++variable) {
        std::vector<std::byte>& bytes = shots_[shot][{series, variable}];
        bytes.resize(static_cast<std::size_t>(ranks.max(static_cast<double>(bytes.size()))), kMissingByte);
        ranks.bitwise_and(bytes);
      }
    }
  }
}

}  // namespace undula
