#include "io/hdf5/sidecars.hpp"

#include <cctype>
#include <complex>
#include <set>

#include <fmt/format.h>

#include "io/formats/strings.hpp"
#include "io/hdf5/part_file.hpp"
#include "io/hdf5/xdmf.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// XDMF has no way to quote a name, and some file systems ignore case.
std::string plain_name(std::string name, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 100;
  name.resize(std::min(name.size(), kLongest));
  for (char& c : name) c = c > 0 && (std::isalnum(c) != 0 || c == '-') ? c : '_';
  std::string unique = name;
  for (int copy = 2; !taken.insert(lower_case(unique)).second; ++copy)
    unique = fmt::format("{}-{}", name, copy);
  return unique;
}

/// NAME.xdmf, and NAME.h5 with a dataset for each frame: not all of ParaView's readers can slice one.
class Sidecar {
 public:
  Sidecar(const ResultsIndex& index, const ResultsFolder& folder, std::size_t id, std::string name,
          Index shot)
      : folder_(folder), series_(index.series[id]), name_(std::move(name)) {
    const h5::Extents one_shot = extents_of(series_, index.records_of(id));
    whole_.assign(one_shot.begin() + (series_.timed ? 0 : 1), one_shot.end());
    frames_ = whole_.size() > 3 ? static_cast<Index>(whole_.front()) : 1;
    frame_.assign(whole_.end() - 3, whole_.end());
    if (!index.is_survey()) return;
    whole_.insert(whole_.begin(), index.shots);
    shot_ = shot;
  }

  void write() const {
    constexpr double kBytesOfADataset = 2048;
    const fs::path data = folder_.sidecars() / (name_ + ".h5");
    const fs::path temporary = data.string() + ".tmp";
    const double copied = series_.complex ? series_.values_per_record() * sizeof(float) * kParts.size() : 0;
    h5::require_room(temporary, (copied + kBytesOfADataset * static_cast<double>(frames_)) *
                                    static_cast<double>(series_.variables.size()));
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    Index3 nodes{};
    for (int a = 0; a < 3; ++a) {
      const std::vector<double>& along = series_.dimensions.rbegin()[a].labels;
      h5::write_dataset(file, kAxisNames[a], H5T_NATIVE_DOUBLE, {along.size()}, along.data());
      nodes[a] = std::ssize(along);
    }
    XdmfFile text(folder_.sidecars() / (name_ + ".xdmf"), true);
    for (Index frame = 0; frame < frames_; ++frame) {
      const h5::Handle group = h5::create_group(file, std::to_string(frame));
      std::vector<XdmfFile::Array> arrays;
      for (const Series::Variable& field : series_.variables) {
        for (const std::string& name :
             series_.complex ? split_complex(field.name, frame, group) : refer_to(field.name, frame, group))
          arrays.push_back({name, fmt::format("{}.h5:/{}/{}", name_, frame, name), "Float",
                            series_.complex ? 4 : series_.bytes_per_value()});
      }
      text.add_grid(name_,
                    series_.complex ? series_.dimensions.front().labels[frame] : series_.time_of(frame),
                    name_ + ".h5:", nodes, arrays);
    }
    file.close();
    fs::rename(temporary, data);
    text.close();
  }

 private:
  static constexpr std::array kParts{"real", "imaginary", "amplitude"};

  /// Some planes of a frame, among all of a field's values.
  h5::Handle planes_of(Index frame, hsize_t first, hsize_t planes) const {
    h5::Extents start(whole_.size());
    h5::Extents count(whole_.size(), 1);
    if (series_.timed || series_.complex) start.rbegin()[3] = frame;
    if (shot_) start.front() = *shot_;
    std::copy(frame_.begin(), frame_.end(), count.end() - 3);
    start.rbegin()[2] = first;
    count.rbegin()[2] = planes;
    h5::Handle space = h5::create_space(whole_);
    h5::select(space, start, count);
    return space;
  }

  /// Both return the names of the datasets that they make.
  std::vector<std::string> refer_to(const std::string& field, Index frame, hid_t group) const {
    const h5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    h5::check(H5Pset_virtual(properties, h5::create_space(frame_), "../results.h5",
                             fmt::format("/{}/{}", replaced(series_.name, "%", "%%"), field).c_str(),
                             planes_of(frame, 0, frame_[0])));
    h5::create_dataset(group, field, h5::type_of(series_.precision), frame_, properties);
    return {field};
  }

  /// XDMF cannot read complex numbers. They are copied a plane at a time.
  std::vector<std::string> split_complex(const std::string& field, Index frame, hid_t group) const {
    const h5::Handle results = h5::open_file(folder_.index());
    const h5::Handle source(
        H5Dopen2(results, fmt::format("/{}/{}", series_.name, field).c_str(), H5P_DEFAULT));
    std::vector<std::string> names(kParts.size());
    std::vector<h5::Handle> targets(kParts.size());
    for (std::size_t part = 0; part < kParts.size(); ++part) {
      names[part] = fmt::format("{}_{}", field, kParts[part]);
      targets[part] = h5::create_dataset(group, names[part], H5T_NATIVE_FLOAT, frame_);
    }
    std::vector<std::complex<float>> plane(frame_[1] * frame_[2]);
    std::vector<float> values(plane.size());
    const h5::Handle in_memory = h5::create_space({plane.size()});
    for (hsize_t z = 0; z < frame_[0]; ++z) {
      h5::check(H5Dread(source, h5::type_of(Precision::float32, true), in_memory, planes_of(frame, z, 1),
                        H5P_DEFAULT, plane.data()));
      const h5::Handle in_target = h5::create_space(frame_);
      h5::select(in_target, {z, 0, 0}, {1, frame_[1], frame_[2]});
      for (std::size_t part = 0; part < kParts.size(); ++part) {
        std::transform(plane.begin(), plane.end(), values.begin(), [part](std::complex<float> value) {
          return std::array{value.real(), value.imag(), std::abs(value)}[part];
        });
        h5::check(
            H5Dwrite(targets[part], H5T_NATIVE_FLOAT, in_memory, in_target, H5P_DEFAULT, values.data()));
      }
    }
    return names;
  }

  const ResultsFolder& folder_;
  const Series& series_;
  std::string name_;
  h5::Extents whole_;  ///< Of a field in results.h5.
  h5::Extents frame_;
  Index frames_ = 0;
  std::optional<Index> shot_;
};

}  // namespace

void write_sidecars(const ResultsIndex& index, const ResultsFolder& folder, Index first_shot, bool last) {
  constexpr Index kQuickToList = 2000;
  std::set<std::string> taken;
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    if (!std::holds_alternative<Lattice>(index.scenario.monitors[id].points)) continue;
    const std::string name = plain_name(index.series[id].name, taken);
    const Index records = index.records_of(id);
    try {
      if (records == 0) {
        fs::remove(folder.sidecars() / (name + ".xdmf"));
        continue;
      }
      fs::create_directories(folder.sidecars());
      if (!index.is_survey() && (last || records <= kQuickToList))
        Sidecar(index, folder, id, name, 0).write();
      for (Index shot = first_shot; shot < index.shots; ++shot)
        Sidecar(index, folder, id, fmt::format("{}.shot{}", name, shot), shot).write();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", folder.sidecars().string(), error.what()));
    }
  }
}

}  // namespace undula
