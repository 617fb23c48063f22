#include "io/hdf5/mode_file.hpp"

#include "io/formats/durable_file.hpp"
#include "io/hdf5/handle.hpp"

namespace undula {
namespace {

void write_mode_table(hid_t group, const ModeTable& table) {
  h5::write_attribute(group, "name", table.name);
  h5::write_attribute(group, "axis", kAxisNames[table.axis]);
  h5::write_attribute(group, "modes", table.mode_names);
  const auto write = [&](const std::string& name, const char* unit, const h5::Extents& extents,
                         const double* values) {
    h5::write_attribute(h5::write_dataset(group, name, H5T_NATIVE_DOUBLE, extents, values), "units", unit);
  };
  write("frequency", "Hz", {table.frequencies.size()}, table.frequencies.data());
  if (table.bend_radius) write("bend_radius", "m", {1}, &*table.bend_radius);
  h5::Extents plane;
  for (const int a : {2, 1, 0})
    write(kAxisNames[a], "m", {plane.emplace_back(table.coordinates[a].size())}, table.coordinates[a].data());
  h5::write_dataset(group, "material", H5T_NATIVE_INT, plane, table.materials.data());

  h5::Extents extents{table.frequencies.size(), table.mode_names.size()};
  using Entry = ModeTable::Entry;
  const auto write_figure = [&](const char* name, const char* unit, double Entry::*figure) {
    std::vector<double> values;
    for (const std::vector<Entry>& entries : table.entries) {
      for (const Entry& entry : entries) values.push_back(entry.*figure);
    }
    write(name, unit, extents, values.data());
  };
  write_figure("effective_index", "1", &Entry::effective_index);
  write_figure("group_index", "1", &Entry::group_index);
  write_figure("loss", "dB/m", &Entry::loss);
  write_figure("te_fraction", "1", &Entry::te_fraction);
  write_figure("impedance", "ohm", &Entry::impedance);

  extents.insert(extents.end(), plane.begin(), plane.end());
  for (int field = 0; field < 6; ++field) {
    std::vector<std::complex<double>> values;
    for (const std::vector<Entry>& entries : table.entries) {
      for (const Entry& entry : entries) {
        values.insert(values.end(), entry.fields[field].begin(), entry.fields[field].end());
        if (entry.fields[field].empty()) values.resize(values.size() + table.materials.size(), std::nan(""));
      }
    }
    const std::string name = std::string(field < 3 ? "E" : "H") + kAxisNames[field % 3];
    h5::write_attribute(
        h5::write_dataset(group, name, h5::type_of(Precision::float64, true), extents, values.data()),
        "units", field < 3 ? "V/m" : "A/m");
  }
}

}  // namespace

void write_mode_file(const std::filesystem::path& path, std::span<const ModeTable> tables) {
  replace_file(path, [&](const std::filesystem::path& temporary) {
    double bytes = 0;
    for (const ModeTable& table : tables)
      bytes += 100.0 * static_cast<double>(table.frequencies.size() * table.mode_names.size() *
                                           table.materials.size());
    h5::require_room(temporary, bytes);
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    // A port's name may be one that no group can have.
    for (std::size_t n = 0; n < tables.size(); ++n)
      write_mode_table(h5::create_group(file, std::to_string(n)), tables[n]);
    file.close();
  });
}

}  // namespace undula
