#include "io/config/types.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/core/text/characters.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/physics/all_physics.hpp"

namespace undula {
namespace {

std::string describe(const Node& node) {
  switch (node.kind) {
    case Node::Kind::null: return "nothing";
    case Node::Kind::scalar: return fmt::format("'{}'", node.text);
    case Node::Kind::list: return fmt::format("a list of {}", node.items.size());
    default: return "a mapping";
  }
}

void require_within(const Range& range, double value, const std::string& text) {
  if (std::isinf(value) && !range.allows_infinity) throw QuantityError("it must be finite");
  if (!range.holds(value))
    throw QuantityError(fmt::format("{} is out of range; it must be {}", text, describe(range)));
}

/// A type that is written as one piece of text. `parse` may throw QuantityError.
template <class T, class Parse, class Print>
Type<T> scalar(const Syntax& syntax, Parse parse, Print print) {
  Type<T> type = converted<T>(text(describe(syntax)), parse, print);
  type.syntax = syntax;
  return type;
}

Syntax syntax_of(Syntax::Kind kind, std::string noun, const Range& range = {}) {
  Syntax syntax;
  syntax.kind = kind;
  syntax.noun = std::move(noun);
  syntax.range = range;
  return syntax;
}

}  // namespace

bool Reading::refuse(const std::string& why) const {
  diagnostics.error(node.location, name.empty() ? why : fmt::format("{}: {}", name, why));
  return false;
}

bool Reading::refuse_shape(const Syntax& wanted) const {
  return refuse(fmt::format("found {}; write {}", describe(node), describe(wanted)));
}

std::string describe(Media set) {
  std::vector<const char*> names;
  for (const PhysicsDescriptor* physics : all_physics()) {
    if ((set & physics->media) != 0) names.push_back(physics->name);
  }
  return fmt::format("{}", fmt::join(names, " and "));
}

std::string describe(const Syntax& syntax) {
  switch (syntax.kind) {
    case Syntax::Kind::choice: return fmt::format("{}", fmt::join(syntax.choices, " or "));
    case Syntax::Kind::list: {
      const std::string count =
          syntax.fewest == 0 ? "" : fmt::format(" of {}{}", syntax.fewest, syntax.fixed ? "" : " or more");
      return fmt::format("a list{}, each {}", count, describe(syntax.parts[0]));
    }
    case Syntax::Kind::dictionary: return fmt::format("names, each with {}", describe(syntax.parts[0]));
    case Syntax::Kind::either:
      return fmt::format("{}, or {}", describe(syntax.parts[0]), describe(syntax.parts[1]));
    case Syntax::Kind::record: return "a mapping of keys to values";
    case Syntax::Kind::tagged: return fmt::format("a mapping with a '{}'", syntax.tag);
    default: return syntax.noun;
  }
}

bool has_list_shape(const Reading& reading, const Syntax& syntax) {
  const Node& node = reading.node;
  if (node.kind == Node::Kind::null && syntax.fewest == 0) return true;
  if (node.kind != Node::Kind::list || node.items.size() < syntax.fewest) return reading.refuse_shape(syntax);
  if (!syntax.fixed || node.items.size() == syntax.fewest) return true;
  return reading.refuse(
      fmt::format("found {} values, but {} are needed; if one has a decimal comma, write a point",
                  node.items.size(), syntax.fewest));
}

bool AnyType::read_at(const Reading& reading, void* value) const {
  const bool good = parse_at(reading, value);
  if (!good) reading.diagnostics.spoil(reading.node);
  return good;
}

AnyType either_of(const AnyType& single, const AnyType& several) {
  Syntax syntax = syntax_of(Syntax::Kind::either, "");
  syntax.parts = {single.syntax, several.syntax};
  return {syntax,
          [single, several, syntax](const Reading& reading, void* value) {
            if (reading.node.kind == Node::Kind::list && several.syntax.kind == Syntax::Kind::record)
              return reading.refuse_shape(syntax);
            return (reading.node.items.empty() ? single : several).read_at(reading, value);
          },
          several.write_at};
}

AnyType or_mapping_of(const AnyType& plain, const AnyType& mapping) {
  return {either_of(plain, mapping).syntax,
          [plain, mapping](const Reading& reading, void* value) {
            return (reading.node.kind == Node::Kind::map ? mapping : plain).read_at(reading, value);
          },
          plain.write_at};
}

Type<std::string> text(std::string noun) {
  const Syntax syntax = syntax_of(Syntax::Kind::text, std::move(noun));
  return {syntax,
          [syntax](const Reading& reading, std::string& value) {
            value = reading.node.text;
            return reading.node.kind == Node::Kind::scalar || reading.refuse_shape(syntax);
          },
          [](const std::string& value) { return Node::scalar(value); }};
}

Type<double> quantity(const QuantityKind& kind, const Range& range) {
  Syntax syntax = syntax_of(Syntax::Kind::quantity, kind.noun, range);
  syntax.unit = kind.unit;
  const auto parse = [kind, range](const std::string& written) {
    const double value = parse_quantity(written, kind);
    require_within(range, value, written);
    if (const char* excess = range.excess_of(value))
      throw QuantityError(fmt::format("{} is too {} to compute with; check its unit", written, excess));
    return value;
  };
  return scalar<double>(syntax, parse, exact_text);
}

Type<Quantity> any_quantity() {
  const auto parse = [](const std::string& written) {
    const Quantity read = parse_quantity(written);
    require_within(kFinite, read.value, written);
    return read;
  };
  return scalar<Quantity>(syntax_of(Syntax::Kind::quantity, "a quantity"), parse,
                          [](const Quantity& read) { return exact_text(read.value); });
}

Type<double> degrees() {
  Syntax syntax = syntax_of(Syntax::Kind::quantity, "an angle");
  syntax.unit = "degrees";
  const auto parse = [](const std::string& written) {
    const double value = parse_degrees(written);
    require_within(kFinite, value, written);
    return value;
  };
  return scalar<double>(syntax, parse, exact_text);
}

Type<bool> flag() {
  const auto parse = [](const std::string& word) {
    if (folded(word) != "true" && folded(word) != "false")
      throw QuantityError(fmt::format("found '{}'; write true or false", word));
    return folded(word) == "true";
  };
  return scalar<bool>(syntax_of(Syntax::Kind::flag, "either true or false"), parse,
                      [](bool value) { return std::string(value ? "true" : "false"); });
}

Type<Index> integer(Index low, Index high) {
  const Range range{static_cast<double>(low), static_cast<double>(high)};
  const auto parse = [range](const std::string& written) {
    const Quantity read = parse_quantity(written);
    if (read.dimension || read.value != std::floor(read.value)) {
      throw QuantityError(fmt::format("found '{}'; write a bare whole number", written));
    }
    if (read.value > range.high)
      throw QuantityError(fmt::format("{} is too large; the most is {}", written, range.high));
    require_within(range, read.value, written);
    return static_cast<Index>(read.value);
  };
  return scalar<Index>(syntax_of(Syntax::Kind::integer, "a whole number", range), parse,
                       [](Index value) { return std::to_string(value); });
}

Type<int> choice(std::vector<std::string> names) {
  Syntax syntax = syntax_of(Syntax::Kind::choice, "");
  syntax.choices = std::move(names);
  const auto parse = [known = syntax.choices](const std::string& word) {
    const auto found = std::find(known.begin(), known.end(), word);
    if (found == known.end())
      throw QuantityError(fmt::format("'{}' is not known; {}", word, suggestion(word, known)));
    return static_cast<int>(found - known.begin());
  };
  return scalar<int>(syntax, parse, [known = syntax.choices](int n) { return known[n]; });
}

}  // namespace undula
