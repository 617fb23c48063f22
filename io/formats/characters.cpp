#include "io/formats/characters.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdint>
#include <cstring>
#include <cwctype>
#include <stdexcept>

#include <fmt/format.h>
#include <iconv.h>

#include "io/formats/strings.hpp"

namespace undula {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUnreadable = "\uFFFD";

class Converter {
 public:
  Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1)
      throw std::runtime_error(fmt::format("this system's iconv cannot convert {} to {}", from, to));
  }
  ~Converter() { iconv_close(handle_); }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  /// Takes bytes from the front, up to the first that cannot be converted.
  std::string take(std::string_view& bytes) {
    std::string converted;
    for (bool more = true; more;) {
      std::array<char, 256> block{};
      char* in = const_cast<char*>(bytes.data());
      char* out = block.data();
      // iconv works ahead on all that it is given, however little room there is for the result.
      const std::size_t offered = std::min(bytes.size(), block.size() / 4);
      std::size_t left = offered;
      std::size_t room = block.size();
      iconv(handle_, &in, &left, &out, &room);
      converted.append(block.data(), out);
      bytes.remove_prefix(offered - left);
      more = left < offered;
    }
    return converted;
  }

 private:
  iconv_t handle_;
};

struct Encoding {
  const char* name;
  std::size_t unit;
};

/// By YAML's rule: a byte-order mark, or the zeros in a first character that is ASCII.
Encoding encoding_of(std::string_view bytes) {
  const auto zero_at = [&](std::size_t at) { return at < bytes.size() && bytes[at] == 0; };
  if (zero_at(0) && zero_at(1)) return {"UTF-32BE", 4};
  if (zero_at(0) || bytes.starts_with("\xFE\xFF")) return {"UTF-16BE", 2};
  if (!zero_at(1) && !bytes.starts_with("\xFF\xFE")) return {"UTF-8", 1};
  return zero_at(2) && zero_at(3) ? Encoding{"UTF-32LE", 4} : Encoding{"UTF-16LE", 2};
}

std::string from_windows(std::string_view byte) {
  thread_local Converter converter("WINDOWS-1252", "UTF-8");
  const std::string character = converter.take(byte);
  return character.empty() ? std::string(kUnreadable) : character;
}

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

/// Beyond ASCII, and whatever the user's locale. Text that it cannot handle is left as it is.
std::string all_in_lower_case(const std::string& text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  thread_local Converter widen("UTF-8", "WCHAR_T");
  thread_local Converter narrow("WCHAR_T", "UTF-8");
  std::string_view rest = text;
  const std::string bytes = widen.take(rest);
  if (unicode == nullptr || !rest.empty()) return text;
  std::wstring wide(bytes.size() / sizeof(wchar_t), 0);
  std::memcpy(wide.data(), bytes.data(), bytes.size());
  for (wchar_t& letter : wide) letter = static_cast<wchar_t>(towlower_l(letter, unicode));
  rest = {reinterpret_cast<const char*>(wide.data()), bytes.size()};
  return narrow.take(rest);
}

struct LookAlikes {
  std::string_view first;
  std::string_view last;
  std::string_view plain;
};

constexpr auto kLookAlikes = std::to_array<LookAlikes>({
    {"\u00A0", "\u00A0", " "},   // no-break space
    {"\u2000", "\u200A", " "},   // en space to hair space
    {"\u202F", "\u202F", " "},   // narrow no-break space
    {"\u205F", "\u205F", " "},   // mathematical space
    {"\u3000", "\u3000", " "},   // ideographic space
    {"\u00AD", "\u00AD", ""},    // soft hyphen
    {"\u200B", "\u200F", ""},    // zero-width space, joiners and marks of direction
    {"\u2060", "\u2060", ""},    // word joiner
    {"\uFEFF", "\uFEFF", ""},    // byte-order mark
    {"\u2010", "\u2014", "-"},   // hyphens and dashes
    {"\u2212", "\u2212", "-"},   // minus
    {"\uFF0D", "\uFF0D", "-"},   // full-width minus
    {"\u2018", "\u201B", "'"},   // curly single quotes
    {"\u201C", "\u201F", "\""},  // curly double quotes
});

}  // namespace

std::string decoded(std::string_view bytes) {
  const Encoding encoding = encoding_of(bytes);
  Converter converter(encoding.name, "UTF-8");
  std::string text = converter.take(bytes);
  while (!bytes.empty()) {
    text += encoding.unit == 1 ? from_windows(bytes.substr(0, 1)) : std::string(kUnreadable);
    bytes.remove_prefix(std::min(encoding.unit, bytes.size()));
    text += converter.take(bytes);
  }
  if (text.starts_with("\uFEFF")) text.erase(0, "\uFEFF"sv.size());
  return replaced(replaced(std::move(text), "\r\n", "\n"), "\r", "\n");
}

LookAlike look_alike_at(std::string_view text) {
  if (is_ascii(text.substr(0, 1))) return {};
  for (const auto& [first, last, plain] : kLookAlikes) {
    const std::string_view start = text.substr(0, first.size());
    if (start.size() == first.size() && start >= first && start <= last) return {start.size(), plain};
  }
  return {};
}

std::string plain_text(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const LookAlike found = look_alike_at(text);
    plain += found.bytes > 0 ? found.plain : text.substr(0, 1);
    text.remove_prefix(std::max<std::size_t>(found.bytes, 1));
  }
  return plain;
}

std::string folded(std::string_view name) {
  const std::string lower = lower_case(trimmed(plain_text(name)));
  return is_ascii(lower) ? lower : all_in_lower_case(lower);
}

}  // namespace undula
