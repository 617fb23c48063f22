#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "io/formats/binary_file.hpp"
#include "io/segy/segy_layout.hpp"
#include "solvers/core/vector.hpp"

namespace undula {

/// Where a trace header holds its line numbers, each in four bytes. Bytes count from 1.
struct SegyOptions {
  int inline_byte = 189;
  int crossline_byte = 193;
};

/// In metres and seconds, with the header's scalars applied. z is depth, positive down.
struct SegyTraceHeader {
  Index field_record = 0;
  Index inline_number = 0;
  Index crossline_number = 0;
  Vec3 source{};
  Vec3 receiver{};
  double delay = 0;
  Index trace_number = 0;  ///< within the field record
  Index cdp = 0;
  double offset = 0;
  double cdp_x = 0;
  double cdp_y = 0;
  bool is_geographic = false;  ///< every x and y is then a longitude and latitude in degrees
};

/// A SEG-Y or Seismic Unix file whose traces have one length. Traces and samples count from 0.
/// A file that cannot be read is thrown as InputError.
class SegyFile {
 public:
  explicit SegyFile(const std::filesystem::path& path, const SegyOptions& options = {});

  Index traces() const { return layout_.traces; }
  Index samples() const { return layout_.samples; }
  /// In seconds; 0 if the file does not say.
  double sample_interval() const { return layout_.sample_interval; }
  const SegyLayout& layout() const { return layout_; }

  /// Block 0 is the text header and the rest its extensions, up to `layout().text_blocks`; as lines of ASCII.
  std::string text(Index block) const;
  SegyTraceHeader header(Index trace) const;

  void read(Index trace, Index first_sample, std::span<double> values) const;
  /// For a file of integers, of which a double holds only 53 bits.
  void read_integers(Index trace, Index first_sample, std::span<std::int64_t> values) const;

 private:
  std::string sample_bytes(Index trace, Index first_sample, Index count) const;

  BinaryFile file_;
  SegyOptions options_;
  SegyLayout layout_;
};

}  // namespace undula
