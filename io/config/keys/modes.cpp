#include <charconv>

#include <fmt/format.h>

#include "io/config/keys/keys.hpp"
#include "solvers/core/text/strings.hpp"

namespace undula::keys {

Type<ModeChoice> mode_choice() {
  using Polarization = ModeChoice::Polarization;
  const Type<Index> number = integer(0, kMostModes - 1);
  const Type<std::string> name = text("a mode's name");
  const auto parse = [number](const Reading& reading, ModeChoice& choice) {
    const std::string word = lower_case(reading.node.text);
    if (!word.starts_with('t')) return number.read(reading, choice.number);
    const char* end = word.data() + word.size();
    if (word.size() != 3 || (word[1] != 'e' && word[1] != 'm') ||
        std::from_chars(word.data() + 2, end, choice.number).ptr != end)
      return reading.refuse(fmt::format(
          "'{}' names no mode; write TE or TM and one digit, which counts such modes from 0 by falling index",
          reading.node.text));
    choice.polarization = word[1] == 'e' ? Polarization::te : Polarization::tm;
    return true;
  };
  const auto write = [](const ModeChoice& choice) { return Node::scalar(name_of(choice)); };
  return {either_of(number, name).syntax, parse, write};
}

Type<ModesEntry> modes() {
  using M = ModesEntry;
  return Record<M>()
      .optional("min", &M::min, corner(),
                "The lowest corner of a plane across the guide. By default the planes are those of the mode "
                "ports, sources and monitors; or without any, the whole of a 1D or 2D grid.")
      .optional("max", &M::max, corner(), "The highest corner; equal to `min` along the guide.")
      .optional("frequencies", &M::frequencies, values_of(quantity(kFrequency, kPositive), "frequencies"),
                "By default the peak of the sources' band.")
      .optional("wavelengths", &M::wavelengths, values_of(quantity(kLength, kPositive), "wavelengths"),
                "In vacuum; instead of `frequencies`.")
      .optional("count", &M::count, integer(1, kMostModes), "The most modes to find, by falling index.")
      .optional("bend_radius", &M::bend_radius, quantity(kLength),
                "Bends the guide, with this radius at the middle of the plane. The centre lies towards - of "
                "`bend_axis`, or towards + if this is negative.")
      .optional("bend_axis", &M::bend_axis, choice({"x", "y", "z"}),
                "The axis of the plane along which the radius runs; by default the first that it extends in.")
      .type();
}

}  // namespace undula::keys
