#include "io/formats/table.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "io/formats/text_file.hpp"
#include "solvers/core/errors.hpp"

namespace undula {
namespace {

using Cell = Table::Cell;

/// In the order that they are tried. A space stands for any run of blanks.
constexpr std::string_view kSeparators = "\t;, ";

struct Line {
  std::size_t number = 0;
  std::string_view text;
};

bool is_comment(std::string_view line) { return trimmed(line).starts_with('#'); }

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    if (line.find_first_not_of(" \t;,\"") != std::string_view::npos) lines.push_back({number, line});
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::vector<Cell> split(std::string_view line, char separator) {
  std::vector<Cell> cells(1);
  bool quoted = false;
  int brackets = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool blank = c == ' ' || c == '\t';
    // Between blanks, "time (ns)" is still one heading.
    const bool before_unit = blank && line.substr(at + 1).find_first_of("([") == 0;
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
  for (Cell& cell : cells) cell.text = trimmed(cell.text);
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  return cells;
}

/// Within one cell a comma can only be a decimal one, unless the cell also has a point.
std::string number_text(const Cell& cell) {
  return cell.text.find('.') == std::string::npos ? replaced(cell.text, ",", ".") : cell.text;
}

bool is_number(const Cell& cell) {
  try {
    parse_quantity(number_text(cell));
    return true;
  } catch (const QuantityError&) {
    return false;
  }
}

/// The separator that makes a line all numbers.
std::optional<char> separator_of_numbers(const Line& line) {
  for (const char separator : kSeparators) {
    const std::vector<Cell> cells = split(line.text, separator);
    // A column of names may stand beside them, but not among words.
    const auto numbers = std::count_if(cells.begin(), cells.end(), is_number);
    const bool wordy = std::any_of(cells.begin(), cells.end(), [](const Cell& cell) {
      return !is_number(cell) && cell.text.find(' ') != std::string::npos;
    });
    if (!is_comment(line.text) && numbers >= 2 && numbers + 1 >= std::ssize(cells) && !wordy)
      return separator;
  }
  return std::nullopt;
}

bool is_unit(const std::string& text) {
  return text == "deg" || (!text.empty() && !is_number({text}) && is_number({"1 " + text}));
}

/// "Time (ns)", "time [ns]", "time/ns" and "time_ns" give "time" and "ns".
std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
  const std::size_t open = heading.find_first_of("([/");
  if (open != std::string_view::npos) {
    const std::string_view unit = heading.substr(open + 1);
    return {lower_case(trimmed(heading.substr(0, open))),
            std::string(trimmed(unit.substr(0, unit.find_first_of(")]"))))};
  }
  const std::size_t last = heading.find_last_of("_ ");
  if (last != std::string_view::npos && is_unit(std::string(heading.substr(last + 1)))) {
    return {lower_case(trimmed(heading.substr(0, last))), std::string(heading.substr(last + 1))};
  }
  return {lower_case(heading), ""};
}

/// Empty for the ways that people write "no unit".
std::string unit_in(std::string_view heading) {
  std::string unit = name_and_unit(heading).second;
  if (unit.find_first_not_of("-1") == std::string::npos || lower_case(unit).starts_with("a.u")) unit.clear();
  return unit;
}

/// The nearest line above the numbers that has a cell for each column, with the units of the line
/// under it if that has any. A plain line is preferred to a comment.
Table::Row headings_in(std::span<const Line> above, char separator, std::size_t columns) {
  std::vector<Cell> units;
  for (const bool comments : {false, true}) {
    for (auto line = above.rbegin(); line != above.rend(); ++line) {
      if (is_comment(line->text) != comments) continue;
      std::vector<Cell> cells = split(comments ? trimmed(line->text).substr(1) : line->text, separator);
      if (cells.size() != columns && separator == '\t')
        cells = split(trimmed(line->text).substr(comments ? 1 : 0), ' ');
      if (cells.size() != columns) continue;
      const auto bare = [](const Cell& cell) {
        return cell.text.find_first_of("([") == 0 ? name_and_unit(cell.text).second : cell.text;
      };
      if (units.empty() && line + 1 != above.rend() && is_unit(bare(cells.front()))) {
        units = cells;
        continue;
      }
      for (std::size_t n = 0; n < units.size(); ++n) cells[n].text += " (" + bare(units[n]) + ")";
      return {line->number, cells};
    }
  }
  return {};
}

}  // namespace

Table::Table(const std::filesystem::path& path) : name_(path.string()) {
  const std::string text = replaced(read_text_file(path), "\xEF\xBB\xBF", "");
  if (text.find('\0') != std::string::npos)
    throw InputError(name_ + ":1:1: this is not UTF-8 text; save it as CSV in UTF-8");
  const std::vector<Line> lines = lines_of(text);
  auto first = std::find_if(lines.begin(), lines.end(), separator_of_numbers);
  if (first == lines.end()) {
    throw InputError(
        name_ +
        ":1:1: no row of numbers was found; part the columns with commas, semicolons, tabs or spaces");
  }
  const char separator = separator_of_numbers(*first).value_or(',');
  const std::size_t width = split(first->text, separator).size();
  // A first row with a mistake in it must not pass for a title.
  for (auto line = first; line != lines.begin();) {
    if (is_comment((--line)->text)) continue;
    const std::vector<Cell> cells = split(line->text, separator);
    if (cells.size() > width || std::none_of(cells.begin(), cells.end(), is_number) ||
        (separator == ' ' && !is_number(cells.front())))
      break;
    first = line;
  }
  for (auto line = first; line != lines.end(); ++line) {
    if (is_comment(line->text)) continue;
    rows_.push_back({line->number, split(line->text, separator)});
    if (rows_.back().cells.size() != width) {
      refuse(rows_.back(), 0,
             fmt::format("this row has {} values, but others have {}", rows_.back().cells.size(), width));
    }
  }
  headings_ = headings_in({lines.begin(), first}, separator, width);
  asked_.resize(headings_.cells.size());
}

std::optional<std::size_t> Table::find(std::initializer_list<std::string_view> names) const {
  for (std::size_t index = 0; index < headings_.cells.size(); ++index) {
    const std::string name = name_and_unit(headings_.cells[index].text).first;
    if (std::find(names.begin(), names.end(), name) == names.end()) continue;
    asked_[index] = true;
    return index;
  }
  return std::nullopt;
}

void Table::refuse_unknown_headings(const std::string& known) const {
  for (std::size_t index = 0; index < asked_.size(); ++index) {
    if (!asked_[index])
      refuse(
          headings_, index,
          fmt::format("the heading '{}' is unknown or repeated; use {}", headings_.cells[index].text, known));
  }
}

template <class Parse>
std::vector<double> Table::parsed(std::size_t index, Parse&& parse) const {
  const std::string unit = has_headings() ? unit_in(headings_.cells[index].text) : "";
  std::vector<double> values;
  const Row* row = &headings_;
  try {
    if (!unit.empty()) parse("1 " + unit);
    for (row = rows_.data(); row != rows_.data() + rows_.size(); ++row) {
      const std::string text = number_text(row->cells[index]);
      const bool bare = !unit.empty() && is_number(row->cells[index]) && !parse_quantity(text).dimension;
      values.push_back(parse(bare ? fmt::format("{} {}", text, unit) : text));
      if (!std::isfinite(values.back())) throw QuantityError("the value must be finite");
    }
  } catch (const QuantityError& error) {
    refuse(*row, index, error.what());
  }
  return values;
}

std::vector<double> Table::column(std::size_t index, const QuantityKind* kind) const {
  return parsed(index, [&](const std::string& text) {
    return kind != nullptr ? parse_quantity(text, *kind) : parse_quantity(text).value;
  });
}

std::vector<double> Table::degrees(std::size_t index) const { return parsed(index, parse_degrees); }

void Table::refuse(std::size_t row, std::size_t column, const std::string& why) const {
  refuse(rows_[row], column, why);
}

void Table::refuse(const Row& row, std::size_t column, const std::string& why) const {
  const std::size_t position = column < row.cells.size() ? row.cells[column].position : 0;
  throw InputError(fmt::format("{}:{}:{}: {}", name_, row.line, position + 1, why));
}

}  // namespace undula
