#include "io/config/keys/keys.hpp"
#include "solvers/core/text/characters.hpp"

namespace undula::keys {
namespace {

/// Words from a list, kept as text.
Type<std::string> word_of(const std::vector<std::string>& words) {
  return converted<std::string>(
      choice(words), [words](int n) { return words[n]; },
      [words](const std::string& word) {
        return static_cast<int>(std::find(words.begin(), words.end(), word) - words.begin());
      });
}

Type<std::string> axes() {
  return converted<std::string>(text("some of x, y and z"), folded,
                                [](const std::string& word) { return word; });
}

template <class T>
Record<T> from_file(Record<T> record) {
  const auto header_byte = integer(1, 237);
  return record.required("file", &ModelFile::path, text("a path"), "HDF5, `.npy`, SEG-Y or raw binary.")
      .optional("format", &ModelFile::format, word_of({"hdf5", "npy", "raw", "segy"}),
                "By default from the file's first bytes, or its ending.")
      .optional("dataset", &ModelFile::dataset, text("a name"), "In an HDF5 file that has more than one.")
      .optional("axes", &ModelFile::axes, axes(),
                "The array's axes, slowest first. By default `zyx`, less those that are collapsed; for SEG-Y "
                "`xyz` or `xz`.")
      .optional("shape", &ModelFile::shape, list_of(integer(1), 1), "Of a raw file, in the order of `axes`.")
      .optional("type", &ModelFile::type,
                word_of({"float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32",
                         "uint64"}),
                "Of a raw file; by default `float32`.")
      .optional("byte_order", &ModelFile::byte_order, word_of({"little", "big"}),
                "Of a raw file; by default `little`.")
      .optional("inline_byte", &ModelFile::inline_byte, header_byte,
                "In SEG-Y trace headers; by default 189.")
      .optional("crossline_byte", &ModelFile::crossline_byte, header_byte,
                "In SEG-Y trace headers; by default 193.")
      .optional("min", &ModelEntry::min, position(),
                "Where its first sample lies; by default where the headers of SEG-Y say, or else on the "
                "grid's `min`.")
      .optional(
          "max", &ModelEntry::max, position(),
          "Where its last lies; by default likewise, or on the grid's `max`. Beyond them the nearest holds.");
}

Type<PropertyEntry> property(const QuantityKind& kind, const Range& range) {
  return keys::property(quantity(kind, range));
}

/// The same, or one value for each axis.
Type<PropertyEntry> directed_property(const QuantityKind& kind, const Range& range) {
  const Type<PropertyEntry> plain = property(kind, range);
  const auto to_property = [](const Vec3& values) {
    PropertyEntry directed;
    directed.value = *std::max_element(values.begin(), values.end());
    directed.by_axis = values;
    return directed;
  };
  const auto by_axis =
      converted<PropertyEntry>(tuple_of<3>(quantity(kind, range)), to_property,
                               [](const PropertyEntry& given) { return given.by_axis.value_or(Vec3{}); });
  Syntax syntax = plain.syntax;
  syntax.parts.front() = either(plain, by_axis).syntax;
  syntax.parts.front().parts.front() = plain.syntax.parts.front();
  return {syntax,
          [=](const Reading& reading, PropertyEntry& value) {
            return (reading.node.kind == Node::Kind::list ? by_axis : plain).read(reading, value);
          },
          [=](const PropertyEntry& given) { return (given.by_axis ? by_axis : plain).write(given); }};
}

Type<double> without_gain(const QuantityKind& kind) {
  const auto passive = [](double value) {
    if (value < 0)
      throw QuantityError(
          "a negative value is gain, and only passive materials can be run; make it 0 or more");
    return value;
  };
  Type<double> type = converted<double>(quantity(kind), passive, [](double value) { return value; });
  type.syntax.range = kNotNegative;
  return type;
}

Type<PoleEntry> pole() {
  const auto frequency = quantity(kFrequency, kPositive);
  const auto damping = without_gain(kFrequency);
  const auto strength = without_gain(kPlainNumber);
  return Tagged<PoleEntry>("type")
      .when("drude", "Free charges: -`frequency`^2 / (f^2 + i `damping` f).",
            Record<DrudeEntry>()
                .required("frequency", &DrudeEntry::frequency, frequency, "The plasma frequency.")
                .optional("damping", &DrudeEntry::damping, damping, "The rate of collisions, over 2 pi."))
      .when("lorentz", "A resonance: `strength` `frequency`^2 / (`frequency`^2 - f^2 - i `damping` f).",
            Record<LorentzEntry>()
                .required("strength", &LorentzEntry::strength, strength,
                          "What it adds far below the resonance.")
                .required("frequency", &LorentzEntry::frequency, frequency, "Of the resonance.")
                .optional("damping", &LorentzEntry::damping, damping, "Its full width."))
      .when("debye", "A relaxation: `strength` / (1 - 2 pi i f `relaxation`).",
            Record<DebyeEntry>()
                .required("strength", &DebyeEntry::strength, strength, "What it adds at 0 Hz.")
                .required("relaxation", &DebyeEntry::relaxation, quantity(kTime, kPositive),
                          "Its time constant."))
      .type();
}

Type<LabelsEntry> labels() {
  return from_file(Record<LabelsEntry>())
      .required("materials", &LabelsEntry::materials, by_name(text("a material's name")),
                "For every label in the file, as in `{0: water, 1: bone}`.")
      .type();
}

}  // namespace

Type<PropertyEntry> model_file() {
  static const Type<PropertyEntry> model = from_file(Record<PropertyEntry>("model file"))
                                               .optional("unit", &PropertyEntry::unit, text("a unit"),
                                                         "Of the values, such as `km/s`; by default SI.")
                                               .type();
  return model;
}

Type<PropertyEntry> property(const Type<double>& value_type) {
  const auto to_property = [](double value) {
    PropertyEntry uniform;
    uniform.value = value;
    return uniform;
  };
  const auto number = converted<PropertyEntry>(value_type, to_property,
                                               [](const PropertyEntry& uniform) { return uniform.value; });
  Type<PropertyEntry> type = either(number, model_file());
  type.write_with([number](const PropertyEntry& given) {
    return (given.path.empty() ? number : model_file()).write(given);
  });
  return type;
}

Type<MaterialEntry> material() {
  using M = MaterialEntry;
  const auto ratio = directed_property(kPlainNumber, kPositive);
  const auto quality = property(kPlainNumber, {kLeastQuality, kInfinity, false, true});
  const auto thomsen = property(kPlainNumber, kThomsenRange);
  return Record<M>()
      .optional("permittivity", &M::permittivity, ratio,
                "Relative to vacuum, and at infinite frequency if there are poles; 1 unless `index` is "
                "given. Three values are for fields along x, y and z.")
      .only(kElectromagnetic)
      .optional("index", &M::index, ratio, "The refractive index, instead of `permittivity`.")
      .only(kElectromagnetic)
      .optional("permeability", &M::permeability, ratio, "Relative to vacuum; by default 1.")
      .only(kElectromagnetic)
      .optional("conductivity", &M::conductivity, directed_property(kConductivity, kNotNegative),
                "Electric conductivity; by default 0. Where the cells do not resolve the skin depth, the "
                "surface gets its impedance.")
      .only(kElectromagnetic)
      .optional("loss_tangent", &M::loss_tangent, quantity(kPlainNumber, {0, 1}),
                "Of a dielectric, over the sources' whole band. Its permittivity then falls slowly with the "
                "frequency, as causality demands.")
      .only(kElectromagnetic)
      .optional("thickness", &M::thickness, quantity(kLength, kPositive),
                "Of the flat shapes that are made of it.")
      .only(kElectromagnetic)
      .optional("sheet_resistance", &M::sheet_resistance, quantity(kResistance, kPositive),
                "Instead of all other keys: ohms per square, for flat shapes.")
      .only(kElectromagnetic)
      .optional("poles", &M::poles, list_of(pole()),
                "Terms that add to the permittivity at a frequency f, for time dependence exp(-i omega t); "
                "up to 9.")
      .only(kElectromagnetic)
      .optional("library", &M::library, text("a name"),
                "Instead of all other keys but `thickness`: a material that is built in, such as `gold`.")
      .only(kElectromagnetic)
      .optional("vp", &M::vp, property(kSpeed, kPositive), "The speed of sound, or of P waves; required.")
      .only(kMechanical)
      .optional("vs", &M::vs, property(kSpeed, kNotNegative), "The speed of S waves, 0 in a fluid; required.")
      .only(kSolids)
      .optional("density", &M::density, property(kDensity, kPositive),
                "Required, unless no acoustic material has one: then it is 1000.")
      .only(kMechanical)
      .optional("epsilon", &M::epsilon, thomsen,
                "Thomsen's epsilon: P waves across the axis of symmetry have the speed `vp` sqrt(1 + 2 "
                "`epsilon`). `vp` and `vs` are then those along the axis.")
      .only(kMechanical)
      .optional("delta", &M::delta, thomsen, "Thomsen's delta, which shapes P waves near the axis.")
      .only(kMechanical)
      .optional("gamma", &M::gamma, thomsen, "Thomsen's gamma: as `epsilon`, for SH waves.")
      .only(kSolids)
      .optional("stiffness", &M::stiffness, tuple_of<6>(tuple_of<6>(quantity(kPressure))),
                "Instead of the speeds and those three: Hooke's law, in the order xx, yy, zz, yz, xz, xy.")
      .only(kSolids)
      .optional("tilt", &M::tilt, property(degrees()),
                "Of the axis of symmetry from +z, or of the z of a `stiffness`; by default 0.")
      .only(kMechanical)
      .optional("azimuth", &M::azimuth, property(degrees()),
                "Of that tilt, from +x towards +y; by default 0.")
      .only(kMechanical)
      .optional("b_over_a", &M::b_over_a, property(kPlainNumber, kBOverARange),
                "The parameter of nonlinearity; 5 for water. Without it, sound in this material is linear.")
      .only(kFluids)
      .optional("qp", &M::qp, quality, "The quality factor of P waves, constant over the sources' band.")
      .only(kMechanical)
      .optional("qs", &M::qs, quality, "That of S waves; a solid needs both or neither.")
      .only(kSolids)
      .optional("absorption_db_per_cm", &M::absorption_db_per_cm, property(kPlainNumber, kNotNegative),
                "Instead of `qp`: the factor of a power law, in dB/cm/MHz^y.")
      .only(kFluids)
      .optional("absorption_power", &M::absorption_power, quantity(kPlainNumber, {0, 2}),
                "The y of that law; by default 1.")
      .only(kFluids)
      .optional("reference_frequency", &M::reference_frequency, quantity(kFrequency, kPositive),
                "Where the speeds of a lossy material hold, or the permittivity of one with a loss tangent; "
                "by default at the sources' peak.")
      .optional(
          "labels", &M::labels, labels(),
          "Instead of all other keys: a volume of whole numbers, each of which stands for another material.")
      .type();
}

Type<LibraryEntry> library_entry() {
  return Record<LibraryEntry>()
      .required("source", &LibraryEntry::source, text("a citation"), "Where its figures are from.")
      .required("band", &LibraryEntry::band, tuple_of<2>(quantity(kFrequency, kNotNegative)),
                "Where they hold.")
      .optional("radio_conductivity", &LibraryEntry::radio_conductivity, quantity(kConductivity, kPositive),
                "What a metal is instead, up to 1 THz.")
      .required("material", &LibraryEntry::material, material(), "The figures.")
      .type();
}

}  // namespace undula::keys
