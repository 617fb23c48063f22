#include "io/config/keys/keys.hpp"

namespace undula::keys {
namespace {

Type<std::array<double, 2>> band() {
  using Pair = std::array<double, 2>;
  const auto rising = [](const Pair& band) {
    if (band[0] >= band[1]) throw QuantityError("write the lower frequency first, then a higher one");
    return band;
  };
  return converted<Pair>(tuple_of<2>(quantity(kFrequency, kNotNegative)), rising,
                         [](const Pair& band) { return band; });
}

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
      .when(
          "file", "A table of time and value, joined by straight lines, and zero before and after.",
          Record<Tabulated>()
              .required(
                  "file", &Tabulated::path, text("a path"),
                  "A text file of two columns, or of more with the headings `time` and `value`. Times are in "
                  "seconds, or in the unit of a heading such as `time (ns)`.")
              .optional("delay", &Tabulated::delay, delay, "Added to the table's times."))
      .type();
}

template <class T>
Record<T> driven(Record<T> record, const char* amplitude_help) {
  return record
      .optional("current", &DriveConfig::current, choice_of<Current>({"electric", "magnetic"}),
                "The kind of current.")
      .required("direction", &DriveConfig::direction, direction(),
                "Which way the current flows; it is normalised.")
      .optional("amplitude", &DriveConfig::amplitude, any_quantity(), amplitude_help)
      .required("waveform", &DriveConfig::waveform, waveform(),
                "What the amplitude is multiplied by at each time t.");
}

}  // namespace

Type<SourceConfig> source() {
  return Tagged<SourceConfig>("type")
      .when("point", "A dipole, at the position given and not at the nearest node.",
            driven(Record<PointSourceConfig>().required("position", &PointSourceConfig::position, position(),
                                                        "Where it is."),
                   "The current moment, in A*m or (magnetic) V*m, per metre of each collapsed axis."))
      .when("sheet", "An even current over a rectangle; in 2D, over a line.",
            driven(Record<SheetSourceConfig>()
                       .required("min", &Region::min, corner(), "The lowest corner.")
                       .required("max", &Region::max, corner(),
                                 "The highest corner; equal to `min` across the sheet."),
                   "The current per width, in A/m or (magnetic) V/m."))
      .type();
}

}  // namespace undula::keys
