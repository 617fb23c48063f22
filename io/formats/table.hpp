#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/formats/units.hpp"

namespace undula {

/// A table of numbers in a text file, as programs and spreadsheets save them: parted by commas,
/// semicolons, tabs or spaces, with or without a title and headings. Mistakes are thrown as
/// InputError, located in the table's own file.
class Table {
 public:
  explicit Table(const std::filesystem::path& path);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return rows_.front().cells.size(); }

  /// The column under one of these headings, in any letter case.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;

  bool has_headings() const { return !headings_.cells.empty(); }
  /// Refuses a heading that find() has not been asked for: it may be a slip for one that was.
  void refuse_unknown_headings(const std::string& known) const;

  /// In SI units. A unit may follow each number, or the heading: "time (ns)", "time/ns", "time_ns",
  /// or a row of units under the headings. With no `kind`, any unit's prefix is applied.
  std::vector<double> column(std::size_t index, const QuantityKind* kind) const;
  /// Angles, in degrees.
  std::vector<double> degrees(std::size_t index) const;

  [[noreturn]] void refuse(std::size_t row, std::size_t column, const std::string& why) const;

  struct Cell {
    std::string text;
    std::size_t position = 0;
  };
  struct Row {
    std::size_t line = 0;
    std::vector<Cell> cells;
  };

 private:
  [[noreturn]] void refuse(const Row& row, std::size_t column, const std::string& why) const;

  template <class Parse>
  std::vector<double> parsed(std::size_t index, Parse&& parse) const;

  std::string name_;
  mutable std::vector<bool> asked_;
  Row headings_;
  std::vector<Row> rows_;
};

}  // namespace undula
