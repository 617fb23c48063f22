#pragma once

#include "io/config/config_type.hpp"
#include "io/config/record.hpp"

namespace undula::keys {

Type<MaterialEntry> material();
Type<LibraryEntry> library_entry();
Type<PropertyEntry> model_file();
/// A value, or a model file.
Type<PropertyEntry> property(const Type<double>& value_type);
Type<SolidEntry> solid();
Type<LoadEntry> load();
Type<PortEntry> port();
Type<SourceEntry> source();
Type<MonitorEntry> monitor();
Type<SurveyEntry> survey();
Type<InSituEntry> insitu();
Type<GradientEntry> gradient();

Type<ModesEntry> modes();
Type<ModeChoice> mode_choice();
Type<Interval> interval();
/// A low and a high frequency.
Type<std::array<double, 2>> band();
/// Values one by one, or evenly spaced ones.
Type<std::vector<double>> values_of(const Type<double>& each, const std::string& noun);
inline constexpr const char* kUnderTerrainHelp =
    "Takes each z for a depth under the `terrain` of the geometry.";

Type<Vec3> position();
/// A corner of a region, which may lie at infinity.
Type<Vec3> corner();
/// Read as any vector but zero, and kept as written, so that the resolved config gives the same bits.
Type<Vec3> direction();

/// Adds the keys of a transducer's face, if that is flat.
template <class T>
Record<T> flat_face(Record<T> record) {
  return record
      .optional("diameter", &TransducerEntry::diameter, quantity(kLength, kPositive),
                "Of a round face. Give this or `size`.")
      .optional("size", &TransducerEntry::size, tuple_of<2>(quantity(kLength, kPositive)),
                "The width and height of a rectangular one.")
      .optional("across", &TransducerEntry::across, direction(),
                "The direction of its width; by default the first of x, y, z that it can be.");
}

}  // namespace undula::keys
