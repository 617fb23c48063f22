#include "io/config/keys/keys.hpp"

namespace undula {
namespace {

template <class T>
Type<std::vector<T>> as_a_list(const Type<T>& one) {
  return converted<std::vector<T>>(
      one, [](const T& value) { return std::vector{value}; },
      [](const std::vector<T>& all) { return all.front(); });
}

Type<std::vector<std::string>> names(const std::string& noun) {
  return either(as_a_list(text(noun)), list_of(text(noun), 1));
}

Type<std::vector<DataEntry>> data() {
  const Type<DataEntry> one =
      Record<DataEntry>()
          .required("file", &DataEntry::path, text("a path"),
                    "HDF5 or `.npy`, shaped as the dataset; or SEG-Y, for a probe.")
          .optional("dataset", &DataEntry::dataset, text("a name"), "In an HDF5 file that has more than one.")
          .type();
  return or_mapping(list_of(one, 1), as_a_list(one));
}

Type<Mute> mute() {
  return Record<Mute>()
      .required("speed", &Mute::speed, quantity(kSpeed, kPositive),
                "A trace counts only after `delay` and its offset over this.")
      .optional("delay", &Mute::delay, quantity(kTime), "That time at no offset.")
      .optional("taper", &Mute::taper, quantity(kTime, kNotNegative), "How long it then takes to fade in.")
      .type();
}

}  // namespace

Type<GradientEntry> keys::gradient() {
  using G = GradientEntry;
  return Record<G>()
      .required("of", &G::of, names("a dataset"), "One of the results, such as `cable/p`, or a list of them.")
      .optional("observed", &G::observed, data(),
                "What each is compared with; by default zero. The objective is half the sum of the squared "
                "differences.")
      .optional("weights", &G::weights, data(), "Real factors on those differences.")
      .optional("mute", &G::mute, mute(), "Leaves the first arrivals out of a probe's traces.")
      .optional("cotangent", &G::cotangent, data(),
                "Instead of those three: the objective is the real part of the sum of each dataset times the "
                "conjugate of this.")
      .required("by", &G::by, names("a key"),
                "The keys to differentiate by, such as `materials.rock.vp` or `geometry.0.radius`.")
      .optional("illumination", &G::illumination, flag(),
                "Also store how strongly the shots light each sample of the first model in `by`.")
      .type();
}

}  // namespace undula
