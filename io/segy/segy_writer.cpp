#include "io/segy/segy_writer.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "io/segy/header_fields.hpp"
#include "io/segy/text_header.hpp"
#include "solvers/core/errors.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;
using namespace segy;

constexpr Index kLargest16 = std::numeric_limits<std::int16_t>::max();
constexpr Index kLargest32 = std::numeric_limits<std::int32_t>::max();
constexpr int kSampleBytes = sizeof(float);

class OutputFile {
 public:
  OutputFile(const fs::path& path, int flags)
      : descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666)) {
    if (descriptor_ < 0) fail();
  }
  ~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(Index offset, std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t done = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
      if (done < 0 && errno == EINTR) continue;
      if (done <= 0) fail();
      bytes.remove_prefix(done);
      offset += done;
    }
  }

  void finish() {
    if (close(std::exchange(descriptor_, -1)) != 0) fail();
  }

 private:
  [[noreturn]] static void fail() { throw std::runtime_error(std::strerror(errno)); }

  int descriptor_;
};

void store_big_endian(char* at, int bytes, std::uint64_t bits) {
  for (int n = 0; n < bytes; ++n) at[n] = static_cast<char>(bits >> 8 * (bytes - 1 - n));
}

void put(char* header, const Field& field, Index value) {
  store_big_endian(header + field.byte - 1, field.bytes, value);
}

Index microseconds(double seconds) { return std::llround(seconds * 1e6); }

/// Lengths as whole numbers of the finest unit in which the largest of them fits.
class LengthScale {
 public:
  explicit LengthScale(double largest) {
    for (const Index scalar : {-10000, -1000, -100, -10, 1, 10, 100, 1000, 10000}) {
      scalar_ = scalar;
      if (std::abs(in_units(largest)) <= kLargest32) break;
    }
  }

  Index scalar() const { return scalar_; }

  Index operator()(double metres) const {
    const double units = in_units(metres);
    if (std::abs(units) <= kLargest32) return static_cast<Index>(units);
    throw std::runtime_error(fmt::format("a coordinate of {} m does not fit the SEG-Y headers", metres));
  }

 private:
  double in_units(double metres) const {
    const auto scalar = static_cast<double>(scalar_);
    return std::round(scalar < 0 ? metres * -scalar : metres / scalar);
  }

  Index scalar_ = 1;
};

/// The horizontal axis that the receivers lie along, if there is one.
std::optional<int> line_axis(const GatherGeometry& gather, const LengthScale& scale) {
  const Vec3& first = gather.receivers.front();
  const auto all_share = [&](int axis) {
    return std::all_of(gather.receivers.begin(), gather.receivers.end(),
                       [&](const Vec3& receiver) { return scale(receiver[axis]) == scale(first[axis]); });
  };
  const bool same_x = all_share(0);
  const bool same_y = all_share(1);
  if (same_x != same_y) return same_y ? 0 : 1;
  if (!same_x) return std::nullopt;
  // One receiver, or a well: the line is the one from the source.
  if (scale(gather.source[1]) == scale(first[1])) return 0;
  if (scale(gather.source[0]) == scale(first[0])) return 1;
  return std::nullopt;
}

class TraceHeaders {
 public:
  TraceHeaders(const SegyPlan& plan, const GatherGeometry& gather)
      : plan_(plan),
        gather_(gather),
        scale_(plan.largest_coordinate),
        line_axis_(line_axis(gather, scale_)) {}

  Index place_in_file(Index trace) const { return (gather_.shot - 1) * plan_.traces_per_gather + trace; }

  void fill(char* header, Index trace) const {
    using namespace trace_field;
    const Vec3& source = gather_.source;
    const Vec3& receiver = gather_.receivers[trace];
    put(header, kSequenceInLine, place_in_file(trace) + 1);
    put(header, kSequenceInFile, place_in_file(trace) + 1);
    put(header, kFieldRecord, gather_.shot);
    put(header, kTraceNumber, trace + 1);
    put(header, kSourcePoint, gather_.shot);
    put(header, kCdp, std::min(plan_.bins.number_of(source, receiver), kLargest32));
    put(header, kIdentification, 1);  // seismic data
    put(header, kOffset, offset(receiver - source));
    put(header, kReceiverElevation, scale_(-receiver[2]));
    put(header, kSourceDepth, scale_(source[2]));
    put(header, kElevationScalar, scale_.scalar());
    put(header, kCoordinateScalar, scale_.scalar());
    put(header, kSourceX, scale_(source[0]));
    put(header, kSourceY, scale_(source[1]));
    put(header, kReceiverX, scale_(receiver[0]));
    put(header, kReceiverY, scale_(receiver[1]));
    put(header, kCoordinateUnit, 1);  // length
    put(header, kSamples, plan_.samples);
    put(header, kInterval, microseconds(plan_.sample_interval));
    put(header, kCdpX, scale_((source[0] + receiver[0]) / 2));
    put(header, kCdpY, scale_((source[1] + receiver[1]) / 2));
  }

 private:
  /// In whole metres: the standard gives the offset no scalar.
  Index offset(const Vec3& apart) const {
    const Index distance = std::min<Index>(std::llround(std::hypot(apart[0], apart[1])), kLargest32);
    return line_axis_ && apart[*line_axis_] < 0 ? -distance : distance;
  }

  const SegyPlan& plan_;
  const GatherGeometry& gather_;
  LengthScale scale_;
  std::optional<int> line_axis_;
};

}  // namespace

void check_segy_limits(double sample_interval, Index samples) {
  constexpr Index kMostSamples = std::numeric_limits<std::uint16_t>::max();
  const double exact = sample_interval * 1e6;
  const double whole = std::round(exact);
  if (!(whole >= 1 && whole <= kLargest16 && std::abs(exact - whole) <= 1e-9 * whole)) {
    throw InputError(
        fmt::format("SEG-Y needs a sample interval of a whole number of microseconds from 1 to {}, "
                    "not {:.10g} us; choose such an interval",
                    kLargest16, exact));
  }
  if (samples > kMostSamples) {
    throw InputError(
        fmt::format("SEG-Y holds at most {} samples a trace, not {}; choose a longer interval or a "
                    "shorter duration",
                    kMostSamples, samples));
  }
}

void start_segy(const fs::path& path, const SegyPlan& plan) {
  using namespace file_field;
  check_segy_limits(plan.sample_interval, plan.samples);
  std::string bytes = encode_text_header(plan.description);
  bytes.resize(kFileHeaderBytes, '\0');
  char* header = bytes.data();
  for (const Field& field : {kJob, kLine, kReel}) put(header, field, 1);
  put(header, kTracesPerGather, plan.traces_per_gather <= kLargest16 ? plan.traces_per_gather : 0);
  put(header, kInterval, microseconds(plan.sample_interval));
  put(header, kSamples, plan.samples);
  put(header, kFormat, 5);      // IEEE single
  put(header, kSorting, 1);     // as recorded
  put(header, kLengthUnit, 1);  // metres
  put(header, kMajorRevision, 1);
  put(header, kFixedLength, 1);

  OutputFile file(path, O_CREAT | O_TRUNC);
  file.write(0, bytes);
  file.finish();
}

void write_segy_traces(const fs::path& path, const SegyPlan& plan, const GatherGeometry& gather,
                       Index first_trace, std::span<const float> samples) {
  constexpr Index kBytesAtOnce = Index{4} << 20;
  if (samples.empty()) return;
  const Index traces = plan.samples > 0 ? std::ssize(samples) / plan.samples : 0;
  if (traces * plan.samples != std::ssize(samples) || gather.shot < 1 || first_trace < 0 ||
      first_trace + traces > std::min<Index>(plan.traces_per_gather, std::ssize(gather.receivers))) {
    throw std::runtime_error("these are not whole traces of one gather");
  }

  const TraceHeaders headers(plan, gather);
  const Index trace_bytes = kTraceHeaderBytes + plan.samples * kSampleBytes;
  const Index traces_at_once = std::max<Index>(kBytesAtOnce / trace_bytes, 1);
  OutputFile file(path, 0);
  std::string bytes;
  for (Index done = 0; done < traces; done += traces_at_once) {
    const Index count = std::min(traces_at_once, traces - done);
    bytes.assign(count * trace_bytes, '\0');
    for (Index n = 0; n < count; ++n) {
      char* at = &bytes[n * trace_bytes];
      headers.fill(at, first_trace + done + n);
      at += kTraceHeaderBytes;
      for (const float sample : samples.subspan((done + n) * plan.samples, plan.samples)) {
        store_big_endian(at, kSampleBytes, std::bit_cast<std::uint32_t>(sample));
        at += kSampleBytes;
      }
    }
    file.write(kFileHeaderBytes + headers.place_in_file(first_trace + done) * trace_bytes, bytes);
  }
  file.finish();
}

}  // namespace undula
