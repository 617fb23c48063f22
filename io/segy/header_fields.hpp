#pragma once

#include <string>

#include "io/segy/number_format.hpp"
#include "solvers/core/vector.hpp"

/// Where SEG-Y keeps what.
namespace undula::segy {

inline constexpr Index kTextBytes = 3200;
inline constexpr Index kFileHeaderBytes = 3600;
inline constexpr Index kTraceHeaderBytes = 240;

struct Field {
  int byte = 0;  ///< counted from 1, as the standard does
  int bytes = 0;
  NumberKind kind = NumberKind::signed_integer;
};

namespace file_field {
inline constexpr Field kJob{3201, 4};
inline constexpr Field kLine{3205, 4};
inline constexpr Field kReel{3209, 4};
inline constexpr Field kTracesPerGather{3213, 2};
inline constexpr Field kInterval{3217, 2, NumberKind::unsigned_integer};
inline constexpr Field kSamples{3221, 2, NumberKind::unsigned_integer};
inline constexpr Field kFormat{3225, 2};
inline constexpr Field kSorting{3229, 2};
inline constexpr Field kLengthUnit{3255, 2};
inline constexpr Field kMajorRevision{3501, 1};
inline constexpr Field kMinorRevision{3502, 1};
inline constexpr Field kFixedLength{3503, 2};
inline constexpr Field kExtendedTexts{3505, 2};
// Since revision 2.
inline constexpr Field kExtendedSamples{3269, 4};
inline constexpr Field kExtendedInterval{3273, 8, NumberKind::ieee_float};
inline constexpr Field kByteOrderMark{3297, 4};
inline constexpr Field kExtraTraceHeaders{3507, 4};
inline constexpr Field kExtraTraceHeadersSince21{3507, 2};
inline constexpr Field kTraces{3513, 8};
inline constexpr Field kFirstTraceOffset{3521, 8};
inline constexpr Field kTrailers{3529, 4};
}  // namespace file_field

namespace trace_field {
inline constexpr Field kSequenceInLine{1, 4};
inline constexpr Field kSequenceInFile{5, 4};
inline constexpr Field kFieldRecord{9, 4};
inline constexpr Field kTraceNumber{13, 4};
inline constexpr Field kSourcePoint{17, 4};
inline constexpr Field kCdp{21, 4};
inline constexpr Field kIdentification{29, 2};
inline constexpr Field kOffset{37, 4};
inline constexpr Field kReceiverElevation{41, 4};
inline constexpr Field kSurfaceAtSource{45, 4};
inline constexpr Field kSourceDepth{49, 4};
inline constexpr Field kElevationScalar{69, 2};
inline constexpr Field kCoordinateScalar{71, 2};
inline constexpr Field kSourceX{73, 4};
inline constexpr Field kSourceY{77, 4};
inline constexpr Field kReceiverX{81, 4};
inline constexpr Field kReceiverY{85, 4};
inline constexpr Field kCoordinateUnit{89, 2};
inline constexpr Field kDelay{109, 2};
inline constexpr Field kSamples{115, 2, NumberKind::unsigned_integer};
inline constexpr Field kInterval{117, 2, NumberKind::unsigned_integer};
inline constexpr Field kCdpX{181, 4};
inline constexpr Field kCdpY{185, 4};
inline constexpr Field kTimeScalar{215, 2};
}  // namespace trace_field

/// The bytes of a file's or a trace's header.
struct Header {
  std::string bytes;
  ByteOrder order = ByteOrder::big;

  Index integer(const Field& field) const { return get<Index>(field); }
  double real(const Field& field) const { return get<double>(field); }

 private:
  template <class Value>
  Value get(const Field& field) const {
    Value value = 0;
    decode({field.kind, field.bytes, order}, &bytes.at(field.byte - 1), std::span(&value, 1));
    return value;
  }
};

}  // namespace undula::segy
