#include "io/formats/table_layout.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "io/formats/characters.hpp"
#include "io/formats/strings.hpp"
#include "io/formats/unit_names.hpp"

namespace undula {
namespace {

using Names = std::span<const std::string_view>;

/// In the order that they are tried. A space stands for any run of blanks.
constexpr std::string_view kSeparators = "\t;, ";
constexpr std::string_view kDigits = "0123456789";

struct Line {
  std::size_t number = 0;
  std::string text;

  /// A spreadsheet's errors start with the same mark.
  bool is_comment() const {
    const std::string_view line = trimmed(text);
    const auto starts = [&](const char* error) { return line.starts_with(error); };
    constexpr std::array kErrors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return line.starts_with('#') && std::none_of(kErrors.begin(), kErrors.end(), starts);
  }
};
using Lines = std::span<const Line>;

bool opens_a_unit(std::string_view text) { return text.starts_with('(') || text.starts_with('['); }

/// Spreadsheets group digits with a no-break space, which must not be taken to part two columns.
std::string without_digit_groups(std::string_view line) {
  if (line.find_first_of("\t;") == std::string_view::npos) return std::string(line);
  std::string joined;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const LookAlike odd = look_alike_at(line.substr(at));
    if (odd.plain == " " && at > 0 && kDigits.find(line[at - 1]) != std::string_view::npos) {
      const std::string_view group = line.substr(at + odd.bytes, 4);
      if (std::min(group.find_first_not_of(kDigits), group.size()) == 3) at += odd.bytes;
    }
    joined += line[at];
  }
  return joined;
}

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string line = plain_text(without_digit_groups(text.substr(0, end)));
    if (line.find_first_not_of(" \t;,\"") != std::string::npos && !line.starts_with("```"))
      lines.push_back({number, std::move(line)});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

/// A comment is split without its mark.
TableRow split(const Line& whole, char separator) {
  const std::string_view line = whole.is_comment() ? trimmed(whole.text).substr(1) : whole.text;
  std::vector<TableCell> cells(1);
  bool quoted = false;
  int brackets = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool blank = c == ' ' || c == '\t';
    // Between blanks, "time (ns)" is still one heading, but "(m) (s)" are two units.
    const bool before_unit = blank && opens_a_unit(line.substr(at + 1)) && !cells.back().text.empty() &&
                             !opens_a_unit(cells.back().text);
    if (c == '(' || c == '[') ++brackets;
    if (c == ')' || c == ']') --brackets;
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted || (separator == ' ' ? !blank || before_unit || brackets > 0 : c != separator)) {
      cells.back().text += c;
    } else if (separator == ' ' && cells.back().text.empty()) {
      cells.back().position = at + 1;
    } else {
      cells.push_back({"", at + 1});
    }
  }
  for (TableCell& cell : cells) cell.text = std::string(trimmed(cell.text));
  const std::size_t written = cells.size();
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  return {whole.number, std::move(cells), written};
}

template <class Test>
std::ptrdiff_t count_cells(const TableRow& row, Test&& test) {
  return std::count_if(row.cells.begin(), row.cells.end(), test);
}

std::ptrdiff_t count_named(const TableRow& row, Names names) {
  return count_cells(row, [&](const TableCell& cell) {
    return std::find(names.begin(), names.end(), parse_heading(cell.text).name) != names.end();
  });
}

/// One known word could be part of a title.
bool is_known_heading(const TableRow& row, Names names) { return count_named(row, names) >= 2; }

bool is_unit_or_angle(std::string_view text) {
  return lower_case(text) == "deg" || text == "°" || is_unit(text);
}

/// It has units, or dashes where there are none, and no number but the 1 that some write for that.
bool is_row_of_units(const TableRow& row, Names names) {
  const auto unit = [](const TableCell& cell) { return is_unit_or_angle(bare_unit(cell.text)); };
  const auto no_unit = [](const TableCell& cell) { return cell.text != "1" && bare_unit(cell.text).empty(); };
  const auto value = [](const TableCell& cell) { return cell.text != "1" && is_number(cell); };
  return count_cells(row, value) == 0 && count_named(row, names) == 0 &&
         (count_cells(row, unit) > 0 || count_cells(row, no_unit) == std::ssize(row.cells));
}

/// The separator that makes a line all numbers.
std::optional<char> separator_of_numbers(const Line& line) {
  for (const char separator : kSeparators) {
    const TableRow row = split(line, separator);
    // A column of names may stand beside them, but not among words.
    const auto numbers = count_cells(row, is_number);
    const auto filled = count_cells(row, [](const TableCell& cell) { return !cell.text.empty(); });
    const auto wordy = [](const TableCell& cell) {
      return cell.text.find(' ') != std::string::npos && !is_number(cell);
    };
    if (numbers >= 2 && numbers + 1 >= filled && count_cells(row, wordy) == 0) return separator;
  }
  return std::nullopt;
}

struct Body {
  std::size_t first = 0;  ///< Of the lines.
  char separator = ',';
};

/// The first line that is all numbers or, under known headings, has some among its names and notes.
std::optional<Body> find_body(Lines lines, Names names) {
  std::optional<char> of_headings;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (lines[n].is_comment()) continue;
    if (of_headings) {
      const TableRow row = split(lines[n], *of_headings);
      if (count_cells(row, is_number) >= 2 && !is_row_of_units(row, names)) return Body{n, *of_headings};
    }
    const auto separator = separator_of_numbers(lines[n]);
    if (separator && !is_row_of_units(split(lines[n], *separator), names)) return Body{n, *separator};
    for (const char trial : kSeparators) {
      if (trial == ' ' || !is_known_heading(split(lines[n], trial), names)) continue;
      of_headings = trial;
      break;
    }
  }
  return std::nullopt;
}

/// A first row with a mistake in it must not pass for a title.
void take_in_flawed_rows(Lines lines, Names names, std::size_t width, Body& body) {
  for (std::size_t n = body.first; n-- > 0;) {
    if (lines[n].is_comment()) continue;
    const TableRow row = split(lines[n], body.separator);
    if (row.cells.size() > width || count_cells(row, is_number) == 0 || is_known_heading(row, names) ||
        is_row_of_units(row, names) || (body.separator == ' ' && !is_number(row[0])))
      break;
    body.first = n;
  }
}

/// The nearest line above the numbers that has known headings or a cell for each column, and the line under
/// it if that has units. A plain line is preferred to a comment.
void find_headings(Lines above, Names names, char separator, std::size_t width, TableLayout& layout) {
  for (const bool comments : {false, true}) {
    for (auto line = above.rbegin(); line != above.rend(); ++line) {
      if (line->is_comment() != comments) continue;
      TableRow row = split(*line, separator);
      const bool known =
          separator != ' ' && is_known_heading(row, names) &&
          (!comments || (row.cells.size() >= width && row.cells.size() <= layout.rows[0].written));
      if (!known && row.written < width && separator == '\t') row = split(*line, ' ');
      const bool fits = row.cells.size() == width;
      if (line + 1 != above.rend() && (fits || (separator != ' ' && row.written > 1)) &&
          is_row_of_units(row, names)) {
        // A line of dashes may only be a rule under the units.
        const auto has_unit = [](const TableCell& cell) { return !bare_unit(cell.text).empty(); };
        if (count_cells(layout.units, has_unit) == 0) layout.units = row;
      } else if (known || fits) {
        layout.headings = row;
        layout.may_have_gaps = known;
        return;
      }
    }
  }
  layout.units = {};
}

}  // namespace

const TableCell& TableRow::operator[](std::size_t column) const {
  static const TableCell empty;
  return column < cells.size() ? cells[column] : empty;
}

TableLayout layout_of_table(std::string_view text, Names names) {
  const std::vector<Line> all = lines_of(text);
  const Lines lines = all;
  std::optional<Body> body = find_body(lines, names);
  if (!body) return {};
  const std::size_t width = split(lines[body->first], body->separator).cells.size();
  take_in_flawed_rows(lines, names, width, *body);
  TableLayout layout;
  layout.separator = body->separator;
  for (const Line& line : lines.subspan(body->first)) {
    if (!line.is_comment()) layout.rows.push_back(split(line, body->separator));
  }
  find_headings(lines.first(body->first), names, body->separator, width, layout);
  return layout;
}

Heading parse_heading(std::string_view text) {
  const std::size_t open = text.find_first_of("([/");
  if (open != std::string_view::npos) {
    const std::string_view unit = text.substr(open + 1);
    return {lower_case(trimmed(text.substr(0, open))), bare_unit(unit.substr(0, unit.find_first_of(")]")))};
  }
  const std::size_t last = text.find_last_of("_ ");
  if (last != std::string_view::npos && is_unit_or_angle(text.substr(last + 1)))
    return {lower_case(trimmed(text.substr(0, last))), std::string(text.substr(last + 1))};
  return {lower_case(text), ""};
}

std::string bare_unit(std::string_view text) {
  if (opens_a_unit(text)) text = text.substr(1, text.find_first_of(")]") - 1);
  text = trimmed(text);
  const bool none = text.find_first_not_of("-=") == std::string_view::npos || text == "1" ||
                    lower_case(text).starts_with("a.u");
  return none ? "" : std::string(text);
}

std::string number_text(const TableCell& cell) {
  return cell.text.find('.') == std::string::npos ? replaced(cell.text, ",", ".") : cell.text;
}

bool is_number(const TableCell& cell) {
  // Most words are told without the cost of an exception.
  if (cell.text.empty() || std::string_view("0123456789+-.,_iI").find(cell.text[0]) == std::string_view::npos)
    return false;
  const std::string text = number_text(cell);
  const std::size_t unit = std::min(text.find_first_not_of("0123456789+-._eE "), text.size());
  try {
    // A unit whose letter case is in doubt is refused later, with its column's kind in mind.
    parse_quantity(is_unit(text.substr(unit)) ? text.substr(0, unit) : text);
    return true;
  } catch (const QuantityError&) {
    return false;
  }
}

}  // namespace undula
