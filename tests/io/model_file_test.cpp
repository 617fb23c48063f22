#include "io/models/model_file.hpp"

#include <algorithm>
#include <functional>

#include <gmock/gmock.h>

#include "io/hdf5/handle.hpp"
#include "solvers/core/errors.hpp"
#include "tests/support/scratch_file.hpp"

namespace undula {
namespace {

using test::ScratchFile;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr std::array<bool, 3> kVolume{true, true, true};
constexpr std::array<bool, 3> kSection{true, false, true};

double value_at(const Index3& point) {
  return static_cast<double>(point[0] + 200 * point[1] + 40000 * point[2]);
}

/// Assumes a little-endian machine.
template <class Number>
std::string bytes_of(Number number, bool big = false) {
  std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
  if (big) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

/// value_at for each point of `shape`, in the order of three axes.
template <class Number>
std::string array_bytes(const Index3& shape, const std::string& axes, bool big = false) {
  const Index3 axis{axes[2] - 'x', axes[1] - 'x', axes[0] - 'x'};
  std::string bytes;
  for_each_point({{}, {shape[axis[0]], shape[axis[1]], shape[axis[2]]}}, [&](const Index3& stored) {
    Index3 point{};
    for (int n = 0; n < 3; ++n) point[axis[n]] = stored[n];
    bytes += bytes_of(static_cast<Number>(value_at(point)), big);
  });
  return bytes;
}

std::string npy(const std::string& type, bool fortran, const std::string& shape, const std::string& data,
                char version = 1) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY") + version + '\0' +
         bytes_of<std::uint32_t>(header.size()).substr(0, version == 1 ? 2 : 4) + header + data;
}

/// Traces of 4 samples at these (x, y), with line numbers that rise along both.
std::string segy(const std::vector<std::array<Index, 2>>& places) {
  std::string bytes(3600, '\0');
  bytes[3221] = 4;
  bytes[3225] = 5;
  for (const auto& [x, y] : places) {
    bytes += std::string(188, '\0') + bytes_of<std::int32_t>(100 + 2 * x, true) +
             bytes_of<std::int32_t>(5 * y - 7, true) + std::string(44, '\0');
    for (Index z = 0; z < 4; ++z) bytes += bytes_of(static_cast<float>(value_at({x, y, z})), true);
  }
  return bytes;
}

ModelFile model_in(const ScratchFile& file) {
  ModelFile model;
  model.path = file.path;
  return model;
}

std::vector<double> values_in(const Samples& samples, const Box& box) {
  std::vector<double> values(box.size());
  samples.read(box, values);
  return values;
}

void expect_model(const ModelFile& model, const std::array<bool, 3>& grid, const Index3& shape) {
  const auto samples = open_model(model, grid);
  ASSERT_EQ(samples->shape(), shape);
  const Box inner{{shape[0] / 3, shape[1] / 2, shape[2] / 4},
                  {shape[0] - shape[0] / 4, shape[1], shape[2] - shape[2] / 3}};
  for (const Box& box : {Box{{}, shape}, inner}) {
    std::vector<double> wanted;
    for_each_point(box, [&](const Index3& point) { wanted.push_back(value_at(point)); });
    EXPECT_TRUE(values_in(*samples, box) == wanted) << model.axes.value_or("default axes");
  }
}

void expect_refusal(const ModelFile& model, const std::string& message) {
  EXPECT_THAT([&] { open_model(model, kVolume); },
              ThrowsMessage<InputError>(AllOf(StartsWith(model.path + ": "), HasSubstr(message))));
}

TEST(ModelFile, ReadsRawArraysInEveryAxisOrder) {
  // The larger shape takes several pieces to read.
  for (const Index3& shape : {Index3{5, 3, 4}, Index3{37, 190, 181}}) {
    std::string axes = "xyz";
    do {
      const ScratchFile file("model.bin", array_bytes<float>(shape, axes));
      ModelFile model = model_in(file);
      model.axes = axes;
      model.shape = {shape[axes[0] - 'x'], shape[axes[1] - 'x'], shape[axes[2] - 'x']};
      expect_model(model, kVolume, shape);
    } while (std::next_permutation(axes.begin(), axes.end()));
  }
}

TEST(ModelFile, DefaultAxesFollowTheGrid) {
  const ScratchFile section("section.vp", array_bytes<std::int64_t>({5, 1, 4}, "zyx", true));
  ModelFile model = model_in(section);
  model.type = "int64";
  model.byte_order = "big";
  model.shape = {4, 5};
  expect_model(model, kSection, {5, 1, 4});
  EXPECT_THAT(open_model(model, {true, true, false})->shape(), ElementsAre(5, 4, 1));
  expect_refusal(model, "give axes");
  model.shape = {{20}};
  EXPECT_THAT(open_model(model, kVolume)->shape(), ElementsAre(1, 1, 20));
  EXPECT_THAT(open_model(model, {true, false, false})->shape(), ElementsAre(20, 1, 1));
}

TEST(ModelFile, ReadsNpy) {
  const Index3 shape{5, 3, 4};
  for (const std::string& bytes :
       {npy("<f4", false, "(4, 3, 5)", array_bytes<float>(shape, "zyx")),
        npy(">f8", true, "(4, 3, 5)", array_bytes<double>(shape, "xyz", true), 2),
        npy("<u4", false, "(4L, 3L, 5L)", array_bytes<std::uint32_t>(shape, "zyx"), 3)}) {
    expect_model(model_in(ScratchFile("misnamed.bin", bytes)), kVolume, shape);
  }
  const ScratchFile mask("mask.npy", npy("|b1", false, "(2,)", {'\1', '\0'}));
  EXPECT_THAT(values_in(*open_model(model_in(mask), kVolume), {{}, {1, 1, 2}}), ElementsAre(1, 0));

  expect_refusal(model_in(ScratchFile("a.npy", npy("<f2", false, "(1,)", "xx"))), "type '<f2'");
  expect_refusal(model_in(ScratchFile("a.npy", npy("<f4", false, "(2,)", "xxxx"))), "expected 76 bytes");
  expect_refusal(model_in(ScratchFile("a.npy", npy("<f4", false, "()", "xxxx"))), "0 dimensions");
  expect_refusal(model_in(ScratchFile("a.npy", npy("<f4", false, "(a,)", "xxxx"))), "damaged");
}

TEST(ModelFile, ReadsHdf5) {
  const ScratchFile file("model.h5", "");
  const auto save = [&](const std::vector<std::string>& names) {
    const h5::Handle handle = h5::create_file(file.path, Communicator::alone());
    const h5::Handle group = h5::create_group(handle, "rock");
    for (const std::string& name : names) {
      h5::write_dataset(group, name, H5T_STD_I32BE, {5, 4},
                        array_bytes<std::int32_t>({5, 1, 4}, "yxz", true).data());
    }
  };
  ModelFile model = model_in(file);
  model.axes = "xz";
  expect_refusal(model, "cannot be read as HDF5");
  save({"vp"});
  expect_model(model, kVolume, {5, 1, 4});
  save({"vp", "vs"});
  expect_refusal(model, "set dataset to one of: rock/vp, rock/vs");
  model.dataset = "rho";
  expect_refusal(model, "has no dataset 'rho'; set dataset to one of: rock/vp, rock/vs");
  model.dataset = "/rock/vs";
  expect_model(model, kVolume, {5, 1, 4});
}

TEST(ModelFile, ReadsASegyVolumeHoweverItIsSorted) {
  for_each_point({{}, {2, 2, 2}}, [](const Index3& choice) {
    std::vector<std::array<Index, 2>> places;
    for (Index n = 0; n < 15; ++n) {
      const Index x = choice[2] == 0 ? n / 3 : n % 5;
      const Index y = choice[2] == 0 ? n % 3 : n / 5;
      places.push_back({choice[0] == 0 ? x : 4 - x, choice[1] == 0 ? y : 2 - y});
    }
    expect_model(model_in(ScratchFile("model.sgy", segy(places))), kVolume, {5, 3, 4});
  });
}

TEST(ModelFile, TellsASegyLineFromAVolumeWithHoles) {
  const ScratchFile line("line.segy", segy({{0, 0}, {1, 0}, {2, 0}}));
  expect_model(model_in(line), kSection, {3, 1, 4});
  expect_model(model_in(line), kVolume, {3, 1, 4});
  const ScratchFile crooked("crooked.sgy", segy({{0, 0}, {0, 1}, {1, 1}, {1, 2}, {2, 3}}));
  EXPECT_THAT(open_model(model_in(crooked), {false, true, true})->shape(), ElementsAre(1, 5, 4));

  const ScratchFile holed("holed.sgy", segy({{0, 0}, {0, 1}, {1, 1}, {2, 0}, {2, 1}}));
  ModelFile model = model_in(holed);
  expect_refusal(model, "trace 3 is at inline 102, crossline -2");
  expect_refusal(model, "inline_byte and crossline_byte");
  model.crossline_byte = 189;
  EXPECT_THAT(open_model(model, kVolume)->shape(), ElementsAre(5, 1, 4));
  expect_refusal(model_in(ScratchFile("short.sgy", segy({{0, 0}, {0, 1}, {1, 0}}))),
                 "the last line has 1 of 2");
}

TEST(ModelFile, MistakesSayHowToMendThem) {
  const ScratchFile file("model.vp", std::string(24, '\0'));
  const auto expect_after = [&](const std::function<void(ModelFile&)>& change, const std::string& message) {
    ModelFile model = model_in(file);
    model.shape = {1, 2, 3};
    change(model);
    expect_refusal(model, message);
  };
  expect_after(
      [](ModelFile& m) {
        m.shape = {2, 2, 2};
      },
      "expected 32 bytes, for 2 x 2 x 2 values of 4 bytes each, but found 24");
  expect_after([](ModelFile& m) { m.shape = {-1, -2, 3}; }, "at least 1 sample");
  expect_after([](ModelFile& m) { m.shape.reset(); }, "set format");
  expect_after([](ModelFile& m) { m.format = "tiff"; }, "not 'tiff'");
  expect_after([](ModelFile& m) { m.format = "npy"; }, "shape applies only to the format raw");
  expect_after([](ModelFile& m) { m.dataset = "vp"; }, "dataset applies only to the format hdf5");
  expect_after([](ModelFile& m) { m.inline_byte = 9; }, "inline_byte applies only");
  expect_after([](ModelFile& m) { m.type = "float16"; }, "float32, float64, int8");
  expect_after([](ModelFile& m) { m.byte_order = "native"; }, "little or big");
  expect_after([](ModelFile& m) { m.axes = "xzz"; }, "none twice");
  expect_after([](ModelFile& m) { m.axes = "xz"; }, "needs 3 letters");
  expect_after([](ModelFile& m) { m.path += ".absent"; }, "cannot be read");
}

}  // namespace
}  // namespace undula
