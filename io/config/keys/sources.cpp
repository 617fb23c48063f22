#include "io/config/keys/keys.hpp"

namespace undula::keys {

Type<std::array<double, 2>> band() {
  using Pair = std::array<double, 2>;
  const auto rising = [](const Pair& band) {
    if (band[0] >= band[1]) throw QuantityError("write the lower frequency first, then a higher one");
    return band;
  };
  return converted<Pair>(tuple_of<2>(quantity(kFrequency, kNotNegative)), rising,
                         [](const Pair& band) { return band; });
}

namespace {

Type<Waveform> waveform() {
  const auto frequency = quantity(kFrequency, kPositive);
  const auto delay = quantity(kTime);
  return Tagged<Waveform>("type")
      .when("ricker", "(1 - 2a) exp(-a), with a = (pi `frequency` (t - `delay`))^2.",
            Record<Ricker>()
                .required("frequency", &Ricker::frequency, frequency, "Where its spectrum peaks.")
                .optional("delay", &Ricker::delay, delay, "When it peaks; by default 1.5 / `frequency`."))
      .when("gaussian", "exp(-(t - `delay`)^2 / 2 `sigma`^2).",
            Record<Gaussian>()
                .required("sigma", &Gaussian::sigma, quantity(kTime, kPositive), "Its standard deviation.")
                .optional("delay", &Gaussian::delay, delay, "When it peaks; by default 6 `sigma`.")
                .optional("normalize", &Gaussian::normalize, choice_of<Gaussian::Unit>({"peak", "area"}),
                          "Which of the two is 1."))
      .when("pulse",
            "sin(2 pi f u) exp(-(u / s)^2 / 2), with u = t - `delay`, f the middle of the band and "
            "s = 1.5 / (pi (high - low)).",
            Record<Pulse>()
                .required("band", &Pulse::band, band(), "The low and the high frequency.")
                .optional("delay", &Pulse::delay, delay, "When its envelope peaks; by default 5 times s."))
      .when("sine", "sin(2 pi `frequency` t) under a raised-cosine ramp.",
            Record<Sine>()
                .required("frequency", &Sine::frequency, frequency, "Its frequency.")
                .optional("ramp", &Sine::ramp, quantity(kPlainNumber, kNotNegative),
                          "The length of the ramp, in periods."))
      .when("burst", "A tone burst: some cycles of sin(2 pi `frequency` (t - `delay`)), under a window.",
            Record<Burst>()
                .required("frequency", &Burst::frequency, frequency, "Its frequency.")
                .required("cycles", &Burst::cycles, quantity(kPlainNumber, {1}), "How many.")
                .optional("window", &Burst::window, choice_of<Burst::Window>({"hann", "rectangular"}),
                          "Its envelope.")
                .optional("delay", &Burst::delay, quantity(kTime, kNotNegative), "When it begins."))
      .when(
          "file",
          "A table of time and value, and zero before and after. If it is evenly spaced and holds its whole "
          "band, it is interpolated band-limited; otherwise by straight lines.",
          Record<Tabulated>()
              .required(
                  "file", &Tabulated::path, text("a path"),
                  "A text file of two columns, or of more with the headings `time` and `value`. Times are in "
                  "seconds, or in the unit of a heading such as `time (ns)`. Or SEG-Y, or an array of "
                  "samples.")
              .optional("interval", &Tabulated::interval, quantity(kTime, kPositive),
                        "Between the samples of an array, or of SEG-Y if not as its headers say.")
              .optional("trace", &Tabulated::trace, integer(0),
                        "Which one, from 0, of SEG-Y or of an array shaped (time, trace). Without it each "
                        "trace drives a point of its own: a row of `table`, or else its receiver.")
              .optional("dataset", &Tabulated::dataset, text("a name"),
                        "In an HDF5 file, such as `rx/p` in results.")
              .optional("reversed", &Tabulated::reversed, flag(),
                        "Plays the samples backwards, over the same times.")
              .optional("delay", &Tabulated::delay, delay, "Added to the table's times."))
      .type();
}

template <class T>
Record<T> driven(Record<T> record, const char* amplitude_help) {
  static const Type<Waveform> shape = waveform();
  return record.optional("amplitude", &DriveEntry::amplitude, any_quantity(), amplitude_help)
      .required("waveform", &DriveEntry::waveform, shape,
                "What the amplitude is multiplied by at each time t.");
}

template <class T>
Record<T> at_points(const std::string& more_columns) {
  return Record<T>()
      .optional("position", &DriveEntry::position, position(),
                "Where it is. Give this or `table`, unless the waveform is a gather.")
      .optional("table", &DriveEntry::table, text("a path"),
                "A source for each row, under the headings `x`, `y`, `z`, and as needed `amplitude` (a "
                "factor), `delay`, " +
                    more_columns)
      .optional("under_terrain", &DriveEntry::under_terrain, flag(), kUnderTerrainHelp);
}

template <class T>
Record<T> with_current(Record<T> record) {
  return record
      .optional("current", &DriveEntry::current, choice_of<Current>({"electric", "magnetic"}),
                "The kind of current; by default electric.")
      .only(kElectromagnetic);
}

Type<TensorEntry> tensor() {
  using T = TensorEntry;
  Record<T> record;
  for (const auto& [name, member] : {std::pair{"xx", &T::xx},
                                     {"yy", &T::yy},
                                     {"zz", &T::zz},
                                     {"xy", &T::xy},
                                     {"xz", &T::xz},
                                     {"yz", &T::yz}}) {
    record.optional(name, member, quantity(kMoment), "One entry.");
  }
  return record.type();
}

template <class T>
Record<T> transducer(const char* position_help) {
  return driven(Record<T>()
                    .optional("position", &DriveEntry::position, position(), position_help)
                    .needed_by(kMechanical)
                    .optional("direction", &DriveEntry::direction, direction(), "Which way it faces.")
                    .needed_by(kMechanical),
                "The pressure at its face, in Pa: density times speed of sound times the face's velocity. In "
                "an elastic job, the pressure with which it pushes.");
}

template <class T>
Record<T> wave(const char* min_help, const char* max_help, const char* direction_help) {
  return Record<T>()
      .required("min", &Region::min, corner(), min_help)
      .required("max", &Region::max, corner(), max_help)
      .optional("direction", &DriveEntry::direction, direction(), direction_help)
      .needed_by(kElectromagnetic);
}

template <class T>
Record<T> polarized(Record<T> record) {
  return record.required("polarization", &WaveEntry::polarization, direction(),
                         "The direction of E, across that of the wave.");
}

Type<Apodization> apodization() {
  using Taper = Apodization::Taper;
  const auto named = converted<Apodization>(
      choice_of<Taper>({"none", "hann", "hamming"}),
      [](Taper taper) {
        return Apodization{taper, {}};
      },
      [](const Apodization& given) { return given.taper; });
  const auto listed = converted<Apodization>(
      list_of(quantity(kPlainNumber), 1),
      [](const std::vector<double>& weights) {
        return Apodization{Taper::none, weights};
      },
      [](const Apodization& given) { return given.weights; });
  Type<Apodization> type = either(named, listed);
  type.write_with(
      [=](const Apodization& given) { return (given.weights.empty() ? named : listed).write(given); });
  return type;
}

}  // namespace

Type<SourceEntry> source() {
  const auto length = quantity(kLength, kPositive);
  return Tagged<SourceEntry>("type")
      .when("point",
            "A dipole, a source of pressure or a force, at the position given and not at the nearest node.",
            driven(with_current(at_points<PointSourceEntry>("and `dx`, `dy`, `dz` for the direction."))
                       .optional("direction", &DriveEntry::direction, direction(),
                                 "Of the current or the force; required, and normalised.")
                       .only(static_cast<Media>(kElectromagnetic | kSolids)),
                   "A current moment in A*m or (magnetic) V*m; the A of p = A w(t - r/c) / 4 pi r, in Pa*m; "
                   "or a force in N. "
                   "Each is per metre of a collapsed axis."))
      .when("sheet", "An even current over a rectangle; in 2D, over a line.",
            driven(with_current(Record<SheetSourceEntry>()
                                    .required("min", &Region::min, corner(), "The lowest corner.")
                                    .required("max", &Region::max, corner(),
                                              "The highest corner; equal to `min` across the sheet."))
                       .optional("direction", &DriveEntry::direction, direction(),
                                 "Of the current; it is normalised.")
                       .needed_by(kElectromagnetic),
                   "The current per width, in A/m or (magnetic) V/m."),
            kElectromagnetic)
      .when("plane_wave",
            "A plane wave inside a box; outside there is only what it scatters. The faces may cut through "
            "flat layers, whose reflections are then part of the wave.",
            driven(polarized(wave<PlaneWaveEntry>(
                       "The lowest corner of the box. A face at infinity, on a wall or at the end of a "
                       "period is absent.",
                       "The highest corner; likewise.",
                       "That it travels in. Between periodic walls, that at the peak of its band.")),
                   "Of E, in V/m."),
            kElectromagnetic)
      .when("gaussian_beam", "A beam that starts from a plane in one material, and goes only forwards.",
            driven(polarized(wave<BeamEntry>("The lowest corner of the plane.",
                                             "The highest corner; equal to `min` across the plane.",
                                             "Of its axis."))
                       .required("focus", &BeamEntry::focus, position(),
                                 "The middle of its waist; it may lie outside the grid.")
                       .required("waist", &BeamEntry::waist, length,
                                 "The radius there at which E has fallen by e."),
                   "Of E at the focus, in V/m."),
            kElectromagnetic)
      .when("mode", "A mode of a guide that starts from a plane across it, and goes only forwards.",
            driven(
                wave<ModeSourceEntry>("The lowest corner of the plane.",
                                      "The highest corner; equal to `min` along the guide.", "Along an axis.")
                    .optional("mode", &ModeSourceEntry::mode, mode_choice(),
                              "By falling index, from 0; or by its name, as in TE0 or TM1."),
                "The root of its mean power in W, as a bare number."),
            kElectromagnetic)
      .when("port", "Drives one of the `ports`, or each in a run of its own.",
            driven(Record<PortSourceEntry>().optional("port", &PortSourceEntry::port, text("a port's name"),
                                                      "By default each in turn, as the shots of a survey."),
                   "The voltage behind a lumped port's resistor, or the root of a mode's mean power in W."),
            kElectromagnetic)
      .when(
          "moment",
          "An earthquake or an explosion. The moment rate is amplitude times tensor times waveform, so a "
          "`gaussian` "
          "of unit `area` releases just that moment.",
          driven(at_points<MomentSourceEntry>("and the tensor's entries or `strike`, `dip`, `rake`.")
                     .optional("tensor", &MomentSourceEntry::tensor, tensor(),
                               "A positive trace is an explosion.")
                     .optional("strike", &MomentSourceEntry::strike, degrees(),
                               "With `dip` and `rake`, a tensor of unit size; x is north, y east and z down.")
                     .optional("dip", &MomentSourceEntry::dip, degrees(),
                               "Of the fault, down to the right of its strike.")
                     .optional("rake", &MomentSourceEntry::rake, degrees(),
                               "Of the hanging wall's slip; 90 is a thrust."),
                 "A factor; with strike, dip and rake, the scalar moment in N*m."),
          kSolids)
      .when("piston",
            "A flat transducer. Like the others, it also radiates backwards unless it lies on a rigid wall.",
            flat_face(transducer<PistonEntry>("The middle of its face.")), kMechanical)
      .when("bowl", "A focused transducer: a cap of a sphere.",
            transducer<BowlEntry>("The bottom of the bowl.")
                .optional("diameter", &TransducerEntry::diameter, length, "Its aperture.")
                .needed_by(kFluids)
                .required("curvature_radius", &BowlEntry::curvature_radius, length,
                          "The distance to its geometric focus."),
            kFluids)
      .when("array", "Equal flat elements on a lattice. Lists go along the width first.",
            flat_face(transducer<ArrayEntry>("The middle of the array."))
                .required("count", &ArrayEntry::count, tuple_of<2>(integer(1, 10'000)),
                          "The elements along its width and its height.")
                .required("pitch", &ArrayEntry::pitch, tuple_of<2>(quantity(kLength, kNotNegative)),
                          "The distances between their middles.")
                .optional("delays", &ArrayEntry::delays, list_of(quantity(kTime, kNotNegative), 1),
                          "One for each element.")
                .optional("focus", &ArrayEntry::focus, position(),
                          "Adds the delays that focus it here; the farthest element fires first.")
                .optional("focus_speed", &ArrayEntry::focus_speed, quantity(kSpeed, kPositive),
                          "For those delays; by default the background's.")
                .optional("apodization", &ArrayEntry::apodization, apodization(),
                          "A taper, or a weight for each element."),
            kMechanical)
      .type();
}

}  // namespace undula::keys
