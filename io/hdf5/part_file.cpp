#include "io/hdf5/part_file.hpp"

#include <fmt/format.h>

#include "io/formats/durable_file.hpp"

namespace undula {
namespace {

/// Chunks of a few megabytes at most, that divide a record evenly so that little is wasted.
h5::Extents chunk_of(const Series& series, Index records) {
  constexpr double kLeastBytes = 32 << 10;
  constexpr double kMostBytes = 8 << 20;
  const double record_bytes = series.values_per_record() * series.bytes_per_value();
  const auto enough = std::min(static_cast<Index>(kLeastBytes / record_bytes), series.records);
  h5::Extents chunk = extents_of(series, std::max(records, enough));
  double bytes = record_bytes * static_cast<double>(chunk[0]);
  for (hsize_t& extent : chunk) {
    const auto whole = static_cast<Index>(extent);
    extent = divide_up(whole, static_cast<Index>(std::ceil(bytes / kMostBytes)));
    bytes *= static_cast<double>(extent) / static_cast<double>(whole);
    if (bytes <= 2 * kMostBytes) break;
  }
  return chunk;
}

/// One rank's part of a write: a box of the dataset, and the dense values that go there.
struct Transfer {
  h5::Extents start;
  h5::Extents count;
  const char* values = nullptr;
};

/// HDF5 cannot move 2 GiB at once, so a larger box is halved along its slowest axis until it can.
void split_transfer(const Transfer& whole, std::size_t value_bytes, std::vector<Transfer>& pieces) {
  constexpr std::size_t kMostBytes = 1U << 30U;
  std::size_t bytes = value_bytes;
  for (const hsize_t extent : whole.count) bytes *= extent;
  if (bytes == 0) return;
  if (bytes <= kMostBytes) return pieces.push_back(whole);
  const auto axis = std::find_if(whole.count.begin(), whole.count.end(), [](hsize_t n) { return n > 1; }) -
                    whole.count.begin();
  Transfer first = whole;
  Transfer second = whole;
  first.count[axis] /= 2;
  second.start[axis] += first.count[axis];
  second.count[axis] -= first.count[axis];
  second.values += bytes / whole.count[axis] * first.count[axis];
  split_transfer(first, value_bytes, pieces);
  split_transfer(second, value_bytes, pieces);
}

/// A rank with no piece still has to take part.
void write_piece(hid_t dataset, hid_t type, const Transfer* piece, bool collective) {
  const h5::Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  if (collective) h5::check(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
  const h5::Handle in_file(H5Dget_space(dataset));
  const h5::Handle in_memory =
      piece != nullptr ? h5::create_space(piece->count) : h5::Handle(H5Scopy(in_file));
  if (piece != nullptr) {
    h5::select(in_file, piece->start, piece->count);
  } else {
    h5::check(H5Sselect_none(in_file));
    h5::check(H5Sselect_none(in_memory));
  }
  h5::check(H5Dwrite(dataset, type, in_memory, in_file, transfer, piece != nullptr ? piece->values : ""));
}

}  // namespace

h5::Extents extents_of(const Series& series, hsize_t records) {
  h5::Extents extents{records};
  for (const Series::Dimension& dimension : series.dimensions) extents.push_back(dimension.size);
  return extents;
}

PartFile::PartFile(std::filesystem::path path, Communicator communicator, int compression)
    : path_(std::move(path)), communicator_(std::move(communicator)), compression_(compression) {
  together([&] { h5::require_room(path_, 0); });
  together([&] { file_ = h5::create_file(path_, communicator_); });
}

void PartFile::together(const std::function<void()>& work) const {
  communicator_.agree([&] {
    try {
      work();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), error.what()));
    }
  });
}

PartFile::Dataset& PartFile::dataset_of(const Series& series, const std::string& name, Index records) {
  Dataset& dataset = datasets_[{series.name, name}];
  if (dataset.handle.is_open()) return dataset;
  together([&] {
    const bool known = H5Lexists(file_, series.name.c_str(), H5P_DEFAULT) > 0;
    const h5::Handle group = known ? h5::Handle(H5Gopen2(file_, series.name.c_str(), H5P_DEFAULT))
                                   : h5::create_group(file_, series.name);
    const h5::Extents chunk = chunk_of(series, records);
    const auto rank = static_cast<int>(chunk.size());
    const h5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    h5::check(H5Pset_chunk(properties, rank, chunk.data()));
    if (compression_ > 0) {
      h5::check(H5Pset_shuffle(properties));
      h5::check(H5Pset_deflate(properties, compression_));
    } else {
      h5::check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
    }
    const h5::Handle space(
        H5Screate_simple(rank, extents_of(series, 0).data(), extents_of(series, H5S_UNLIMITED).data()));
    dataset.handle = h5::Handle(H5Dcreate2(group, name.c_str(), h5::type_of(series.precision, series.complex),
                                           space, H5P_DEFAULT, properties, H5P_DEFAULT));
  });
  return dataset;
}

void PartFile::append(const Series& series, const std::string& name, Index records, const Slab& slab,
                      const void* values) {
  together([&] {
    if (communicator_.is_root())
      h5::require_room(path_,
                       static_cast<double>(records) * series.values_per_record() * series.bytes_per_value());
  });
  Dataset& dataset = dataset_of(series, name, records);
  Transfer whole{{dataset.records}, {static_cast<hsize_t>(records)}, static_cast<const char*>(values)};
  whole.start.insert(whole.start.end(), slab.start.begin(), slab.start.end());
  whole.count.insert(whole.count.end(), slab.count.begin(), slab.count.end());
  std::vector<Transfer> pieces;
  if (values != nullptr) split_transfer(whole, series.bytes_per_value(), pieces);

  dataset.records += records;
  together([&] { h5::check(H5Dset_extent(dataset.handle, extents_of(series, dataset.records).data())); });
  const auto rounds = static_cast<std::size_t>(communicator_.max(static_cast<double>(pieces.size())));
  for (std::size_t n = 0; n < rounds; ++n) {
    together([&] {
      write_piece(dataset.handle, h5::type_of(series.precision, series.complex),
                  n < pieces.size() ? &pieces[n] : nullptr, communicator_.size() > 1);
    });
  }
}

void PartFile::close_datasets() {
  for (auto& entry : datasets_) together([&] { entry.second.handle.close(); });
  datasets_.clear();
}

void PartFile::close() {
  close_datasets();
  // Through MPI-IO this also makes every rank's writes durable.
  together([&] { h5::check(H5Fflush(file_, H5F_SCOPE_GLOBAL)); });
  together([&] { file_.close(); });
  communicator_.agree([&] {
    if (communicator_.is_root()) make_durable(path_);
  });
}

}  // namespace undula
