#include "solvers/monitors/memory_sink.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "solvers/core/huge_pages.hpp"

namespace undula {
namespace {

template <class Real>
std::vector<double> as_doubles(const std::vector<std::byte>& bytes) {
  const auto* first = reinterpret_cast<const Real*>(bytes.data());
  return {first, first + bytes.size() / sizeof(Real)};
}

}  // namespace

void MemorySink::begin_job(const Scenario& scenario) {
  *this = MemorySink(place_);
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
  std::vector<std::byte>& kept = shots_[shot_][{id, variable}].on_host;
  const Index in_record = bytes_in_record(id, variable);
  if (!std::exchange(more_follow_, slab.more_follow))
    kept.resize(kept.size() + records * in_record, KeptBytes::kMissing);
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

void MemorySink::append_from_device(int id, int variable, Index records, const Slab& slab,
                                    const DeviceBytes& values) {
  const bool is_whole = !more_follow_ && !slab.more_follow && !values.bytes.empty() &&
                        std::ssize(values.bytes) == records * bytes_in_record(id, variable);
  if (place_ == Place::host || !is_whole)
    return Sink::append_from_device(id, variable, records, slab, values);
  shots_[shot_][{id, variable}].on_device.push_back(values.copy());
}

Index MemorySink::records_of(std::size_t series) const {
  Index records = series_[series].records;
  for (std::size_t variable = 0; variable < series_[series].variables.size(); ++variable) {
    Index longest = 0;
    for (const auto& [shot, kept] : shots_) {
      if (const auto found = kept.find({series, variable}); found != kept.end())
        longest = std::max(longest, found->second.size() / bytes_in_record(series, variable));
    }
    records = std::min(records, longest);
  }
  return records;
}

std::string MemorySink::name_of(const ByVariable::key_type& place) const {
  return series_[place.first].name + "/" + series_[place.first].variables[place.second].name;
}

MemorySink::Values MemorySink::values(Index shot) const {
  Values values;
  for (const auto& [place, kept] : shots_.at(shot)) {
    KeptBytes copy = kept;
    const std::vector<std::byte>& bytes = copy.brought_to_host();
    values[name_of(place)] = series_[place.first].precision == Precision::float32 ? as_doubles<float>(bytes)
                                                                                  : as_doubles<double>(bytes);
  }
  return values;
}

const KeptBytes& MemorySink::bytes_of(const std::string& name) const {
  for (const auto& [place, kept] : shots_.at(0)) {
    if (name_of(place) == name) return kept;
  }
  throw std::out_of_range("there are no records of " + name);
}

std::vector<Index> MemorySink::shape_of(std::size_t series, std::size_t variable, Index records) const {
  std::vector<Index> shape;
  if (survey_shots_ > 0) shape.push_back(survey_shots_);
  if (series_[series].timed) shape.push_back(records);
  for (const Series::Dimension& dimension : series_[series].as_for(variable).dimensions)
    shape.push_back(dimension.size);
  return shape;
}

MemorySink::Array MemorySink::take(std::size_t series, std::size_t variable, Index records) {
  Array array{shape_of(series, variable, records), {}};
  const Index in_shot = records * bytes_in_record(series, variable);
  array.bytes.reserve(survey_shots_ * in_shot);
  ask_for_huge_pages(array.bytes.data(), array.bytes.capacity());
  for (Index shot = 0; shot < std::max<Index>(survey_shots_, 1); ++shot) {
    std::vector<std::byte> bytes = std::exchange(shots_[shot][{series, variable}].brought_to_host(), {});
    bytes.resize(in_shot, KeptBytes::kMissing);
    if (survey_shots_ == 0) return {array.shape, std::move(bytes)};
    array.bytes.insert(array.bytes.end(), bytes.begin(), bytes.end());
  }
  return array;
}

std::shared_ptr<DeviceArray> MemorySink::take_on_device(std::size_t series, std::size_t variable,
                                                        Index records,
                                                        const std::shared_ptr<Backend>& keeper) {
  const auto& pieces = shots_[0][{series, variable}].on_device;
  if (pieces.empty()) return nullptr;
  Backend& backend = pieces.front()->backend();
  const Index shots = std::max<Index>(survey_shots_, 1);
  const bool of_doubles = series_[series].precision == Precision::float64;
  const Index bytes = records * bytes_in_record(series, variable);
  const Index in_shot = bytes / (of_doubles ? 8 : 4);
  auto array = std::make_shared<DeviceArray>(keeper, shots * in_shot, of_doubles);
  for (Index shot = 0; shot < shots; ++shot)
    shots_[shot][{series, variable}].copy_to(backend, array->numbers().part(shot * in_shot, in_shot).data,
                                             bytes);
  backend.synchronize();
  for (auto& shot : shots_) shot.second.erase({series, variable});
  return array;
}

void MemorySink::share(const Communicator& ranks) {
  if (ranks.size() == 1) return;
  for (Index shot = 0; shot < std::max<Index>(survey_shots_, 1); ++shot) {
    for (std::size_t series = 0; series < series_.size(); ++series) {
      for (std::size_t variable = 0; variable < series_[series].variables.size(); ++variable) {
        std::vector<std::byte>& bytes = shots_[shot][{series, variable}].brought_to_host();
        bytes.resize(static_cast<std::size_t>(ranks.max(static_cast<double>(bytes.size()))),
                     KeptBytes::kMissing);
        ranks.bitwise_and(bytes);
      }
    }
  }
}

}  // namespace undula
