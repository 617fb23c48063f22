#include "io/segy/segy_writer.hpp"

#include <gmock/gmock.h>

#include "io/segy/segy_file.hpp"
#include "tests/support/scratch_file.hpp"

namespace undula {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

SegyFile written(const GatherGeometry& gather, double largest_coordinate) {
  const test::ScratchFile file("out.sgy", "");
  const SegyPlan plan{0.001, 1, std::ssize(gather.receivers), largest_coordinate, {}};
  start_segy(file.path, plan);
  write_segy_traces(file.path, plan, gather, 0, std::vector<float>(gather.receivers.size()));
  return SegyFile(file.path);
}

TEST(SegyWriter, GathersWrittenInAnyOrderReadBack) {
  const test::ScratchFile file("out.sgy", std::string(10000, 'x'));
  const SegyPlan plan{0.002, 2, 3, 500, {"Marine line [p, Pa]"}};
  const std::vector<Vec3> receivers{{0, 0, 10}, {100.125, 0, 10}, {500, 0, 12.5}};
  const GatherGeometry first{1, {50, 0, 5}, receivers};
  const GatherGeometry second{2, {300.0625, 0, 6}, receivers};
  start_segy(file.path, plan);
  write_segy_traces(file.path, plan, second, 1, std::vector<float>{8, 9, 10, 11});
  write_segy_traces(file.path, plan, first, 0, std::vector<float>{0, 1, 2, 3, 4, 5});
  write_segy_traces(file.path, plan, second, 0, std::vector<float>{6, 7});

  const SegyFile segy(file.path);
  ASSERT_EQ(segy.traces(), 6);
  EXPECT_EQ(segy.sample_interval(), 0.002);
  EXPECT_THAT(segy.text(0),
              AllOf(StartsWith("C 1 Marine line (p, Pa)\nC 2\n"), EndsWith("C40 END TEXTUAL HEADER")));
  std::vector<double> offsets;
  for (Index trace = 0; trace < 6; ++trace) {
    const GatherGeometry& gather = trace < 3 ? first : second;
    const SegyTraceHeader header = segy.header(trace);
    std::vector<double> values(2);
    segy.read(trace, 0, values);
    EXPECT_THAT(values, ElementsAre(2 * trace, 2 * trace + 1));
    EXPECT_EQ(header.field_record, gather.shot);
    EXPECT_EQ(header.trace_number, trace % 3 + 1);
    EXPECT_EQ(header.source, gather.source);
    EXPECT_EQ(header.receiver, receivers[trace % 3]);
    EXPECT_NEAR(header.cdp_x, (gather.source[0] + receivers[trace % 3][0]) / 2, 1e-4);
    offsets.push_back(header.offset);
  }
  EXPECT_THAT(offsets, ElementsAre(-50, 50, 450, -300, -200, 200));
}

TEST(SegyWriter, SignsOffsetsOnlyAlongOneAxis) {
  EXPECT_EQ(written({1, {}, {{3, -4, 0}, {3, 4, 0}}}, 4).header(0).offset, -5);
  EXPECT_EQ(written({1, {}, {{-3, 0, 7}, {-3, 0, 8}}}, 8).header(0).offset, -3);
  EXPECT_EQ(written({1, {}, {{-3, -4, 0}, {3, 4, 0}}}, 4).header(0).offset, 5);
}

TEST(SegyWriter, UsesTheFinestScalarThatFits) {
  const auto kept = [](double x) { return written({1, {x, 0, 0}, {{}}}, x).header(0).source[0]; };
  EXPECT_EQ(kept(214748.36468), 214748.3647);
  EXPECT_EQ(kept(214748.36478), 214748.365);
  EXPECT_EQ(kept(6201972.126), 6201972.13);
  EXPECT_THAT(
      [] {
        written({1, {1e6, 0, 0}, {{}}}, 1);
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("does not fit")));
}

TEST(SegyWriter, KnowsItsLimits) {
  EXPECT_NO_THROW(check_segy_limits(1e-6, 65535));
  EXPECT_NO_THROW(check_segy_limits(0.032767, 1));
  for (const double interval : {0.0, 1.5e-6, 0.032768, 1e-9}) {
    EXPECT_THAT([&] { check_segy_limits(interval, 10); },
                ThrowsMessage<InputError>(HasSubstr("microseconds")));
  }
  EXPECT_THAT([] { check_segy_limits(0.001, 65536); }, ThrowsMessage<InputError>(HasSubstr("65535")));
}

TEST(SegyWriter, ReportsWhatItCannotWrite) {
  const test::ScratchFile file("out.sgy", "");
  const SegyPlan plan{0.001, 2, 1, 1, {}};
  const GatherGeometry gather{1, {}, {{}}};
  EXPECT_THAT([&] { write_segy_traces(file.path, plan, gather, 0, std::vector<float>(3)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not whole traces")));
  EXPECT_THAT([&] { write_segy_traces(file.path / "below", plan, gather, 0, std::vector<float>(2)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("Not a directory")));
}

}  // namespace
}  // namespace undula
