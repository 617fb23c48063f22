#include <fmt/format.h>

#include "io/config/keys/keys.hpp"

namespace undula::keys {

Type<Interval> interval() {
  const auto parse = [](const Quantity& read) {
    if (read.dimension == kTime.dimension && read.value > 0) return Interval{0, read.value};
    if (!read.dimension && read.value >= 1 && read.value <= 1e15 && read.value == std::floor(read.value)) {
      return Interval{static_cast<Index>(read.value), 0};
    }
    throw QuantityError("write a whole number of steps, such as 20, or a time with its unit, such as 0.1 ns");
  };
  Type<Interval> type = converted<Interval>(any_quantity(), parse, [](const Interval& every) {
    return Quantity{static_cast<double>(every.steps), std::nullopt};
  });
  type.write_with([](const Interval& every) {
    return Node::scalar(every.seconds > 0 ? exact_text(every.seconds) + " s" : std::to_string(every.steps));
  });
  type.syntax.noun = "a number of steps, or a time with its unit";
  return type;
}

Type<std::vector<double>> values_of(const Type<double>& each, const std::string& noun) {
  constexpr Index kMostValues = 100'000;
  struct Range {
    double from = 0;
    double to = 0;
    Index count = 0;
  };
  const auto spread = [](const Range& range) {
    std::vector<double> values(range.count);
    for (Index n = 0; n < range.count; ++n)
      values[n] =
          std::lerp(range.from, range.to, static_cast<double>(n) / static_cast<double>(range.count - 1));
    return values;
  };
  const Type<Range> range =
      Record<Range>("range of " + noun)
          .required("from", &Range::from, each, "The first.")
          .required("to", &Range::to, each, "The last.")
          .required("count", &Range::count, integer(2, kMostValues), "How many, evenly spaced.")
          .type();
  return or_mapping(list_of(each, 1),
                    converted<std::vector<double>>(range, spread, [](const auto&) { return Range{}; }));
}

namespace {

template <class T>
Record<T> with_spectrum(Record<T> record) {
  static const auto frequencies = values_of(quantity(kFrequency, kPositive), "frequencies");
  static const auto wavelengths = values_of(quantity(kLength, kPositive), "wavelengths");
  return record
      .optional("frequencies", &SpectrumEntry::frequencies, frequencies, "Within the first source's band.")
      .optional("wavelengths", &SpectrumEntry::wavelengths, wavelengths,
                "In vacuum; instead of `frequencies`.")
      .optional("start", &SpectrumEntry::start, quantity(kTime, kNotNegative),
                "Earlier times are left out. By default 0; for a sine, four periods (or beats with another) "
                "before the end.");
}

template <class T>
Record<T> on_surface(const char* max_help) {
  return with_spectrum(
      Record<T>()
          .required("min", &Region::min, corner(), "The lowest corner. Faces move to the nearest nodes.")
          .required("max", &Region::max, corner(), max_help));
}

Type<LineEntry> line() {
  return Record<LineEntry>("line of points")
      .required("from", &LineEntry::from, position(), "The first point.")
      .required("to", &LineEntry::to, position(), "The last point.")
      .required("count", &LineEntry::count, integer(2, kMostProbePoints), "The number of points.")
      .type();
}

Type<PointGridEntry> point_grid() {
  return Record<PointGridEntry>("grid of points")
      .required("min", &Region::min, corner(), "The lowest corner.")
      .required("max", &Region::max, corner(), "The highest corner.")
      .required("count", &PointGridEntry::count, tuple_of<3>(integer(1, kMostProbePoints)),
                "The points along each axis, both ends included; a single one lies in the middle.")
      .type();
}

template <class T>
Record<T> at_points(Record<T> record) {
  return record.optional("positions", &PointsEntry::positions, list_of(position(), 1), "Points, one by one.")
      .optional("line", &PointsEntry::line, line(), "Evenly spaced points.")
      .optional("grid", &PointsEntry::grid, point_grid(), "A lattice of points, listed with x fastest.")
      .optional("table", &PointsEntry::table, text("a path"),
                "Points in a text file, in the columns `x`, `y`, `z`.")
      .optional("under_terrain", &PointsEntry::under_terrain, flag(), kUnderTerrainHelp);
}

constexpr const char* kFieldsHelp =
    "Ex, Ey, Ez, Hx, Hy, Hz; or p, vx, vy, vz, and in an elastic job also the displacements ux ..., the "
    "stresses sxx ... syz and the strains exx ... eyz.";
constexpr const char* kEveryHelp = "The interval between records; a time is rounded to whole steps.";

Type<std::vector<std::string>> fields() { return list_of(text("a field's name"), 1); }

template <class T>
Record<T> on_lattice() {
  return Record<T>()
      .required("fields", &LatticeEntry::fields, fields(), kFieldsHelp)
      .optional("min", &LatticeEntry::min, corner(), "The lowest corner; by default the grid's.")
      .optional("max", &LatticeEntry::max, corner(), "The highest corner; by default the grid's.")
      .optional("stride", &LatticeEntry::stride, per_axis(integer(1)),
                "Keeps every n-th node; by default all.");
}

template <class T>
Record<T> map() {
  return on_lattice<T>()
      .optional("start", &MapEntry::start, quantity(kTime, kNotNegative), "Earlier times are left out.")
      .optional("every", &MapEntry::every, interval(), "The interval between samples.");
}

template <class T>
Record<T> of_power() {
  return Record<T>()
      .optional("min", &PowerEntry::min, corner(), "The lowest corner; by default the grid's.")
      .optional("max", &PowerEntry::max, corner(), "The highest corner; by default the grid's.")
      .optional("stride", &PowerEntry::stride, per_axis(integer(1)), "Keeps every n-th node; by default all.")
      .optional("periods", &PowerEntry::periods, quantity(kPlainNumber, {2}),
                "The last periods of a sine (or beats with another) that are averaged; by default 4.");
}

Record<FibreEntry> fibre() {
  const auto length = quantity(kLength, kPositive);
  return Record<FibreEntry>()
      .required("path", &FibreEntry::path, list_of(position(), 2), "Its ends, and any corners between them.")
      .required("gauge_length", &FibreEntry::gauge_length, length,
                "Each channel is the mean over so much of it.")
      .optional("spacing", &FibreEntry::spacing, length, "Between the channels; by default the gauge length.")
      .optional("under_terrain", &FibreEntry::under_terrain, flag(), kUnderTerrainHelp)
      .optional("every", &FibreEntry::every, interval(), "As for a probe.")
      .optional("segy", &FibreEntry::segy, flag(), "As for a probe.");
}

Record<ReceiverEntry> receiver() {
  return flat_face(Record<ReceiverEntry>()
                       .optional("position", &DriveEntry::position, position(),
                                 "The middle of its face or its array, or the bottom of a bowl.")
                       .needed_by(kMechanical)
                       .optional("direction", &DriveEntry::direction, direction(), "Which way it faces.")
                       .needed_by(kMechanical))
      .optional("curvature_radius", &ReceiverEntry::curvature_radius, quantity(kLength, kPositive),
                "Makes a round face a bowl.")
      .only(kFluids)
      .optional("count", &ReceiverEntry::count, tuple_of<2>(integer(1, 10'000)),
                "Makes it an array, with so many elements along its width and its height.")
      .optional("pitch", &ReceiverEntry::pitch, tuple_of<2>(quantity(kLength, kNotNegative)),
                "The distances between their middles.")
      .optional("every", &ReceiverEntry::every, interval(), "As for a probe.");
}

}  // namespace

Type<MonitorEntry> monitor() {
  return Tagged<MonitorEntry>("type")
      .when(
          "probe", "Fields over time at points, given in one of four ways.",
          at_points(Record<ProbeEntry>().required("fields", &ProbeEntry::fields, fields(), kFieldsHelp))
              .optional("offsets", &ProbeEntry::offsets, by_name(position()),
                        "Shifts of single fields from the points.")
              .optional("every", &ProbeEntry::every, interval(),
                        "Steps keep every n-th record. A time resamples to exactly that interval, without "
                        "aliasing.")
              .optional("spread", &ProbeEntry::spread, choice_of<Probe::Spread>({"fixed", "moving", "segy"}),
                        "In a survey the points stay, or move with the source, or are each shot's own from "
                        "the survey's `segy`.")
              .optional("segy", &ProbeEntry::segy, flag(),
                        "Also writes each field to `gathers/NAME_FIELD.sgy`; the interval must be whole "
                        "microseconds."))
      .when(
          "snapshot",
          "Fields on the nodes of a region. One that is flat is a slice, taken exactly where it lies.",
          on_lattice<SnapshotEntry>().optional("every", &SnapshotEntry::every, interval(),
                                               fmt::format("{} By default a tenth of the run.", kEveryHelp)))
      .when("energy", "The energy in the grid, absorbing layers left out.",
            Record<EnergyEntry>().optional("every", &EnergyEntry::every, interval(), kEveryHelp))
      .when("peak", "The largest magnitude that fields reach, on the nodes of a region.", map<PeakEntry>())
      .when("rms", "Their root mean square there.", map<RmsEntry>())
      .when("peak_negative", "How far they fall below zero there: for p, the peak negative pressure.",
            map<PeakNegativeEntry>(), kMechanical)
      .when("intensity",
            "The power that sound carries through a square metre, on the nodes of a region: the mean for a "
            "sine, and for a pulse its integral.",
            of_power<IntensityEntry>(), kFluids)
      .when("heating", "Likewise, the power that absorption leaves in a cubic metre.",
            of_power<HeatingEntry>(), kFluids)
      .when("fibre", "The rate of strain along an optical fibre, as distributed acoustic sensing records it.",
            fibre(), kSolids)
      .when("transducer",
            "The mean over the face of each element: of the pressure, or in an elastic job of the velocity "
            "in its direction.",
            receiver(), kMechanical)
      .when("dft",
            "Complex amplitudes, for time dependence exp(-i omega t), as if the first source ran steadily at "
            "each frequency "
            "with its amplitude. It takes a region, or points.",
            with_spectrum(at_points(on_lattice<DftEntry>())))
      .when("flux",
            "The mean power through a plane, towards + of its normal, or out of a box. Like those below, it "
            "is as if the first source ran steadily at each frequency with its amplitude.",
            on_surface<FluxEntry>("The highest corner; for a plane, equal to `min` across it."),
            kElectromagnetic)
      .when("far_field",
            "The pattern and directivity of what leaves a box in a lossless material; the radar "
            "cross-section under a plane wave; gain and efficiency when a port drives it.",
            on_surface<FarFieldEntry>("The highest corner.")
                .optional("theta", &FarFieldEntry::theta, values_of(degrees(), "angles"),
                          "From +z; by default every 5 degrees. Not in 2D.")
                .optional("phi", &FarFieldEntry::phi, values_of(degrees(), "angles"),
                          "From +x towards +y, or in 2D from the grid's first axis to its second; by default "
                          "every 5 degrees, and in 2D every one."),
            kElectromagnetic)
      .when("orders", "The diffraction orders that cross a whole period, each way, in a lossless material.",
            on_surface<OrdersEntry>("The highest corner; equal to `min` across the plane.")
                .optional("highest", &OrdersEntry::highest, integer(0, 1000),
                          "The last order along each axis; by default the last that travels."),
            kElectromagnetic)
      .when("mode", "The indices of a guide's modes, and their amplitudes towards + and - of its axis.",
            on_surface<ModeMonitorEntry>("The highest corner; equal to `min` along the guide.")
                .optional("modes", &ModeMonitorEntry::modes, integer(1, kMostModes),
                          "How many, by falling index."),
            kElectromagnetic)
      .when("s_parameters",
            "What leaves each of the `ports`, over what enters the one that is driven. Once all have been, "
            "it is also written as Touchstone.",
            with_spectrum(Record<NetworkEntry>()), kElectromagnetic)
      .when("emission",
            "The power that the point sources give off, and the Purcell factor: its ratio to what they would "
            "in their own material, unbounded.",
            with_spectrum(Record<EmissionEntry>()), kElectromagnetic)
      .when("resonances",
            "The frequency and Q of the modes that ring at some points once the sources are over.",
            at_points(
                Record<ResonancesEntry>().required("fields", &ResonancesEntry::fields, fields(), kFieldsHelp))
                .optional("band", &ResonancesEntry::band, band(),
                          "In which to look; by default that of the sources.")
                .optional("start", &ResonancesEntry::start, quantity(kTime, kNotNegative),
                          "Earlier times are left out; by default, those until the sources have ended.")
                .optional("modes", &ResonancesEntry::modes, integer(1, 10'000),
                          "The most to list; the strongest are kept."))
      .type();
}

Type<InSituEntry> insitu() {
  using C = InSituEntry;
  const std::vector<std::string> ready{"slices", "isosurfaces", "volume"};
  const auto pipeline = converted<std::string>(
      choice(ready), [ready](int n) { return ready[n]; },
      [ready](const std::string& name) {
        return static_cast<int>(std::ranges::find(ready, name) - ready.begin());
      });
  return Record<C>()
      .optional("script", &C::script, text("a path"), "A Catalyst script, which gets the channel `grid`.")
      .optional("pipeline", &C::pipeline, pipeline,
                "A ready one instead; `slices` unless there is a `script` or `live`.")
      .optional("live", &C::live, text("a host and a port"),
                "Where ParaView listens for Catalyst Live, as in `localhost:22222`.")
      .optional("fields", &C::fields, fields(), "By default Ex, Ey, Ez; p; or vx, vy, vz.")
      .optional("every", &C::every, interval(),
                "The interval between frames; by default a fiftieth of the run.")
      .optional("min", &C::min, corner(), "The lowest corner; by default the grid's.")
      .optional("max", &C::max, corner(), "The highest corner; by default the grid's.")
      .optional("stride", &C::stride, per_axis(integer(1)), "Keeps every n-th node; by default all.")
      .optional("shot", &C::shot, integer(0), "The shot of a survey that is shown; by default the first, 0.")
      .type();
}

Type<SurveyEntry> survey() {
  return at_points(Record<SurveyEntry>())
      .optional("segy", &SurveyEntry::segy, text("a path"),
                "A file whose trace headers give the shots and their receivers. Give the shots in one of "
                "these five ways.")
      .type();
}

}  // namespace undula::keys
