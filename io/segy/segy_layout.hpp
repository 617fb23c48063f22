#pragma once

#include "io/formats/binary_file.hpp"
#include "io/segy/number_format.hpp"

namespace undula {

/// Where the traces of a SEG-Y or SU file lie, and how they are stored.
struct SegyLayout {
  NumberFormat format;
  Index traces = 0;
  Index samples = 0;
  Index first_trace_offset = 0;
  Index trace_header_bytes = 0;
  Index text_blocks = 0;       ///< the text header and its extensions; none in an SU file
  double sample_interval = 0;  ///< seconds; 0 if the file does not say
  double length_unit = 1;      ///< metres

  bool is_su() const { return text_blocks == 0; }
  Index trace_bytes() const { return trace_header_bytes + samples * format.bytes; }
  Index header_offset(Index trace) const { return first_trace_offset + trace * trace_bytes(); }
  Index sample_offset(Index trace, Index sample) const {
    return header_offset(trace) + trace_header_bytes + sample * format.bytes;
  }
};

/// A file whose name ends in .su is read as Seismic Unix. Throws InputError unless the layout accounts for
/// the file's size exactly.
SegyLayout find_segy_layout(const BinaryFile& file);

}  // namespace undula
