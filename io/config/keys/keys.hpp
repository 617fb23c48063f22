#pragma once

#include "io/config/config_type.hpp"
#include "io/config/record.hpp"

namespace undula::keys {

Type<MaterialEntry> material();
Type<LibraryEntry> library_entry();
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
Type<Vec3> position();
/// A corner of a region, which may lie at infinity.
Type<Vec3> corner();
/// Read as any vector but zero, and kept as written, so that the resolved config gives the same bits.
Type<Vec3> direction();

}  // namespace undula::keys
