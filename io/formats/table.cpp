#include "io/formats/table.hpp"

#include <algorithm>
#include <cmath>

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

std::optional<char> separator_of_numbers(std::string_view line) {
  for (const char separator : kSeparators) {
    const std::vector<Cell> cells = split(line, separator);
    const auto numbers = std::count_if(cells.begin(), cells.end(), is_number);
    // A row with a mistake in it must not pass for a title, so one leading number is enough.
    if (cells.size() < 2 || (numbers < 2 && !is_number(cells.front()))) continue;
    if (separator == ' ' ? numbers == std::ssize(cells)
                         : separator != ',' || std::none_of(cells.begin(), cells.end(), [](const Cell& cell) {
                             return !is_number(cell) && cell.text.find(' ') != std::string::npos;
                           })) {
      return separator;
    }
  }
  return std::nullopt;
}

/// "Time (ns)" and "time [ns]" give "time" and "ns".
std::pair<std::string, std::string> name_and_unit(std::string_view heading) {
  const std::size_t open = heading.find_first_of("([");
  if (open == std::string_view::npos) return {lower_case(heading), ""};
  const std::string_view unit = heading.substr(open + 1);
  return {lower_case(trimmed(heading.substr(0, open))),
          std::string(unit.substr(0, unit.find_first_of(")]")))};
}

}  // namespace

Table::Table(const std::filesystem::path& path) : name_(path.string()) {
  const std::string text = replaced(read_text_file(path), "\xEF\xBB\xBF", "");
  if (text.find('\0') != std::string::npos)
    throw InputError(name_ + ":1:1: this is not UTF-8 text; save it as CSV in UTF-8");
  const std::vector<Line> lines = lines_of(text);
  const auto first = std::find_if(lines.begin(), lines.end(), [](const Line& line) {
    return !is_comment(line.text) && separator_of_numbers(line.text);
  });
  if (first == lines.end()) {
    throw InputError(
        name_ +
        ":1:1: no row of numbers was found; part the columns with commas, semicolons, tabs or spaces");
  }
  const char separator = separator_of_numbers(first->text).value_or(',');
  for (auto line = first; line != lines.end(); ++line) {
    if (is_comment(line->text)) continue;
    rows_.push_back({line->number, split(line->text, separator)});
    if (rows_.back().cells.size() != columns()) {
      refuse(
          rows_.back(), 0,
          fmt::format("this row has {} values, but the first has {}", rows_.back().cells.size(), columns()));
    }
  }
  if (first == lines.begin()) return;
  const Line& above = first[-1];
  const std::string_view headings = trimmed(above.text).substr(is_comment(above.text) ? 1 : 0);
  for (const char between : {separator, ' '}) {
    if (headings_.cells.size() != columns()) headings_ = {above.number, split(headings, between)};
  }
  if (headings_.cells.size() != columns()) headings_ = {};
}

std::optional<std::size_t> Table::find(std::initializer_list<std::string_view> names) const {
  for (std::size_t index = 0; index < headings_.cells.size(); ++index) {
    const std::string name = name_and_unit(headings_.cells[index].text).first;
    if (std::find(names.begin(), names.end(), name) != names.end()) return index;
  }
  return std::nullopt;
}

std::vector<double> Table::column(std::size_t index, const QuantityKind* kind) const {
  const std::string unit =
      headings_.cells.empty() || kind == nullptr ? "" : name_and_unit(headings_.cells[index].text).second;
  std::vector<double> values;
  const Row* row = &headings_;
  try {
    if (!unit.empty()) parse_quantity("1 " + unit, *kind);
    for (row = rows_.data(); row != rows_.data() + rows_.size(); ++row) {
      const std::string text = number_text(row->cells[index]);
      const bool bare = !unit.empty() && !parse_quantity(text).dimension;
      values.push_back(parse_quantity(bare ? fmt::format("{} {}", text, unit) : text,
                                      kind != nullptr ? *kind : kPlainNumber));
      if (!std::isfinite(values.back())) throw QuantityError("the value must be finite");
    }
  } catch (const QuantityError& error) {
    refuse(*row, index, error.what());
  }
  return values;
}

void Table::refuse(std::size_t row, std::size_t column, const std::string& why) const {
  refuse(rows_[row], column, why);
}

void Table::refuse(const Row& row, std::size_t column, const std::string& why) const {
  const std::size_t position = column < row.cells.size() ? row.cells[column].position : 0;
  throw InputError(fmt::format("{}:{}:{}: {}", name_, row.line, position + 1, why));
}

}  // namespace undula
