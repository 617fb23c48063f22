#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace undula::segy {

/// What ASCII cannot print becomes a blank.
std::string from_ebcdic(std::string_view bytes);

/// EBCDIC or ASCII, whichever it is, as printable ASCII of the same length.
std::string decode_text(std::string_view bytes);

/// Text in records of 80 characters as lines, without the blanks at their ends.
std::string as_lines(std::string_view text);

/// The 40 numbered EBCDIC records of a revision 1 file. Long lines are wrapped; what overflows is dropped.
std::string encode_text_header(const std::vector<std::string>& lines);

}  // namespace undula::segy
