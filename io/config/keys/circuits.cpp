#include "io/config/keys/keys.hpp"

namespace undula::keys {
namespace {

template <class T>
Record<T> across_a_gap() {
  return Record<T>()
      .required("min", &Region::min, corner(), "The lowest corner; it moves to the nearest node.")
      .required("max", &Region::max, corner(),
                "The highest corner; likewise. The box may be a line or a rectangle.")
      .required("axis", &GapEntry::axis, choice({"x", "y", "z"}), "That the current flows along.");
}

}  // namespace

Type<LoadEntry> load() {
  using L = LoadEntry;
  return across_a_gap<L>()
      .optional("resistance", &L::resistance, quantity(kResistance, kPositive),
                "Give at least one of these three.")
      .optional("inductance", &L::inductance, quantity(kInductance, kPositive),
                "Besides that of its own loop.")
      .optional("capacitance", &L::capacitance, quantity(kCapacitance, kPositive), "Besides that of the gap.")
      .optional("circuit", &L::circuit, choice_of<L::Circuit>({"series", "parallel"}), "How they are joined.")
      .type();
}

Type<PortEntry> port() {
  return Tagged<PortEntry>("type")
      .when("lumped", "A resistor across a gap. Its voltage is that of the `max` end against the `min` end.",
            across_a_gap<LumpedPortEntry>().optional("resistance", &LumpedPortEntry::resistance,
                                                     quantity(kResistance, kPositive),
                                                     "Also its reference impedance."))
      .when(
          "mode",
          "One mode on a plane across a guide, which should run on into an absorbing layer behind it.",
          Record<ModePortEntry>()
              .required("min", &Region::min, corner(), "The lowest corner.")
              .required("max", &Region::max, corner(), "The highest corner; equal to `min` along the guide.")
              .required("direction", &ModePortEntry::direction, direction(),
                        "Along an axis, into the network.")
              .optional("mode", &ModePortEntry::mode, mode_choice(),
                        "By falling index, from 0; or by its name, as in TE0 or TM1.")
              .optional("shift", &ModePortEntry::shift, quantity(kLength, {-kInfinity, kInfinity}),
                        "Moves the reference plane of the S-parameters so far into the network.")
              .optional("resistance", &ModePortEntry::resistance, quantity(kResistance, kPositive),
                        "On a line of two conductors or more, what the Touchstone file is renormalised to; "
                        "by default 50 ohm."))
      .type();
}

}  // namespace undula::keys
