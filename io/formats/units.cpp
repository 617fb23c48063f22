#include "io/formats/units.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "io/formats/text_file.hpp"
#include "solvers/core/constants.hpp"
#include "solvers/core/vector.hpp"

namespace undula {
namespace {

/// factor * 10^decade in SI. The decade is applied to the digits, so it adds no rounding.
struct Unit {
  Dimension dimension{};
  int decade = 0;
  double factor = 1;
};

struct NamedUnit {
  std::string_view name;
  Unit unit;
  bool takes_prefix = true;
};

constexpr auto kUnits = std::to_array<NamedUnit>({
    {"m", {kLength.dimension}},
    {"g", {{0, 1, 0, 0}, -3}},
    {"s", {kTime.dimension}},
    {"Hz", {kFrequency.dimension}},
    {"A", {kCurrent.dimension}},
    {"V", {kVoltage.dimension}},
    {"S", {{-2, -1, 3, 2}}},
    {"N", {{1, 1, -2, 0}}},
    {"Pa", {{-1, 1, -2, 0}}},
    {"J", {{2, 1, -2, 0}}},
    {"W", {{2, 1, -3, 0}}},
    {"bar", {{-1, 1, -2, 0}, 5}},
    {"cc", {{3, 0, 0, 0}, -6}, false},
    {"min", {kTime.dimension, 1, 6}, false},
    {"h", {kTime.dimension, 2, 36}, false},
    {"in", {kLength.dimension, -4, 254}, false},
    {"mil", {kLength.dimension, -7, 254}, false},
    {"ft", {kLength.dimension, -4, 3048}, false},
});

constexpr auto kPrefixes = std::to_array<std::pair<std::string_view, int>>({{"a", -18},
                                                                            {"f", -15},
                                                                            {"p", -12},
                                                                            {"n", -9},
                                                                            {"u", -6},
                                                                            {"µ", -6},
                                                                            {"μ", -6},
                                                                            {"m", -3},
                                                                            {"c", -2},
                                                                            {"d", -1},
                                                                            {"k", 3},
                                                                            {"M", 6},
                                                                            {"G", 9},
                                                                            {"T", 12},
                                                                            {"P", 15}});

Unit look_up(std::string_view name) {
  for (const NamedUnit& known : kUnits) {
    if (known.name == name) return known.unit;
  }
  for (const auto& [prefix, decade] : kPrefixes) {
    for (const NamedUnit& known : kUnits) {
      if (known.takes_prefix && name.starts_with(prefix) && name.substr(prefix.size()) == known.name) {
        return {known.unit.dimension, known.unit.decade + decade, known.unit.factor};
      }
    }
  }
  if (name.ends_with("rad")) throw QuantityError("frequencies are in Hz, never rad/s; divide by 2 pi");
  throw QuantityError(
      fmt::format("'{}' is not a known unit; letter case matters, as in mm, ns, MHz, S/m", name));
}

/// A product of powers: "g/cm^3", "A*m", "A m". A slash divides by the one term after it.
Unit parse_unit(std::string text) {
  for (const auto& [from, to] : {std::pair{"·", "*"}, {"⋅", "*"}, {"²", "^2"}, {"³", "^3"}}) {
    text = replaced(text, from, to);
  }
  Unit product;
  int sign = 1;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == ' ' || text[at] == '*' || text[at] == '/') {
      if (text[at++] == '/') sign = -1;
      continue;
    }
    const std::size_t end = std::min(text.find_first_of(" */", at), text.size());
    const std::string_view term = std::string_view(text).substr(at, end - at);
    const std::size_t name_end = std::min(term.find_first_of("^-123456789", 1), term.size());
    const Unit unit = look_up(term.substr(0, name_end));
    int power = 1;
    if (name_end < term.size()) {
      const char* last = term.data() + term.size();
      const auto read =
          std::from_chars(term.data() + name_end + (term[name_end] == '^' ? 1 : 0), last, power);
      if (read.ec != std::errc() || read.ptr != last || power < -9 || power > 9) {
        throw QuantityError(fmt::format("'{}' is not a unit; write powers as in m^3", term));
      }
    }
    for (std::size_t n = 0; n < product.dimension.size(); ++n)
      product.dimension[n] += sign * power * unit.dimension[n];
    product.decade += sign * power * unit.decade;
    product.factor *= std::pow(unit.factor, sign * power);
    sign = 1;
    at = end;
  }
  if (sign < 0) throw QuantityError(fmt::format("the unit '{}' is unfinished", text));
  return product;
}

/// A decimal number at the start of some text, and what follows it.
struct Digits {
  std::string mantissa;
  long exponent = 0;
  std::string_view rest;
};

Digits split_number(std::string_view text) {
  Digits digits;
  std::size_t at = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  if (text.starts_with('-')) digits.mantissa = "-";
  for (; at < text.size() && std::string_view("0123456789._").find(text[at]) != std::string_view::npos;
       ++at) {
    if (text[at] != '_') digits.mantissa += text[at];
  }
  if (at + 1 < text.size() && (text[at] == 'e' || text[at] == 'E')) {
    int exponent = 0;
    const auto read =
        std::from_chars(&text[at + 1] + (text[at + 1] == '+' ? 1 : 0), text.data() + text.size(), exponent);
    if (read.ec == std::errc()) {
      digits.exponent = exponent;
      at = read.ptr - text.data();
    }
  }
  digits.rest = trimmed(text.substr(at));
  return digits;
}

std::optional<double> infinity_in(std::string_view word) {
  const double sign = word.starts_with('-') ? -1 : 1;
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  if (word.starts_with('.')) word.remove_prefix(1);
  return lower_case(word) == "inf" ? std::optional(sign * kInfinity) : std::nullopt;
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  text = trimmed(text);
  const std::string_view first_word = text.substr(0, text.find(' '));
  if (const auto infinity = infinity_in(first_word)) {
    if (first_word == text) return {*infinity, std::nullopt};
    return {*infinity, parse_unit(std::string(text.substr(first_word.size()))).dimension};
  }
  const Digits digits = split_number(text);
  const auto not_a_number = [&] { return QuantityError(fmt::format("'{}' is not a number", text)); };
  if (digits.mantissa.find_first_of("0123456789") == std::string::npos) throw not_a_number();
  if (digits.rest.starts_with(',')) {
    throw QuantityError(
        fmt::format("'{}' has a comma; write a decimal point, and no separator of thousands", text));
  }
  if (digits.rest.find_first_of("0123456789+-*") == 0) throw not_a_number();

  const Unit unit = parse_unit(std::string(digits.rest));
  const std::string scaled = fmt::format("{}e{}", digits.mantissa, digits.exponent + unit.decade);
  double value = 0;
  const auto read = std::from_chars(scaled.data(), scaled.data() + scaled.size(), value);
  if (read.ptr != scaled.data() + scaled.size()) throw not_a_number();
  if (read.ec != std::errc()) throw QuantityError(fmt::format("'{}' is beyond the range of numbers", text));
  return {value * unit.factor, digits.rest.empty() ? std::nullopt : std::optional(unit.dimension)};
}

double parse_quantity(std::string_view text, const QuantityKind& kind) {
  const Quantity quantity = parse_quantity(text);
  if (quantity.dimension && *quantity.dimension != kind.dimension) {
    throw QuantityError(fmt::format("'{}' has the unit of {}, but {} is needed, such as {}", text,
                                    noun_for(*quantity.dimension), kind.noun, kind.example));
  }
  return quantity.value;
}

double parse_degrees(std::string_view text) {
  for (const auto& [unit, degrees] :
       {std::pair<std::string_view, double>{"deg", 1}, {"°", 1}, {"rad", 180 / kPi}}) {
    if (text.ends_with(unit))
      return degrees * parse_quantity(text.substr(0, text.size() - unit.size()), kPlainNumber);
  }
  const Quantity read = parse_quantity(text);
  if (read.dimension)
    throw QuantityError(fmt::format("'{}' is not an angle; write degrees, as in 30 or 30 deg", text));
  return read.value;
}

std::string noun_for(const Dimension& dimension) {
  for (const QuantityKind& kind : {kPlainNumber, kLength, kTime, kFrequency, kSpeed, kDensity, kConductivity,
                                   kCurrent, kCurrentMoment, kSheetCurrent, kVoltage, kMagneticMoment,
                                   kElectricField, kPressure, kPressureAtDistance, kForce, kMoment}) {
    if (kind.dimension == dimension) return kind.noun;
  }
  return "another kind of quantity";
}

std::string exact_text(double value) {
  if (std::isinf(value)) return value > 0 ? ".inf" : "-.inf";
  std::string text = fmt::format("{}", value);
  // YAML 1.1 takes 1e-09 for a string, and 1.0e-09 for a number.
  if (const auto e = text.find('e'); e != std::string::npos && text.find('.') == std::string::npos)
    text.insert(e, ".0");
  return text;
}

}  // namespace undula
