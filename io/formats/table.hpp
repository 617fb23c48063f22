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

  /// In SI units. A unit may follow each number, or the heading, as in "time (ns)". With no `kind`
  /// the numbers are a shape alone, and the heading's unit is not applied.
  std::vector<double> column(std::size_t index, const QuantityKind* kind) const;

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

  std::string name_;
  Row headings_;
  std::vector<Row> rows_;
};

}  // namespace undula
