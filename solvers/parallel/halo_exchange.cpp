#include "solvers/parallel/halo_exchange.hpp"

namespace undula {
namespace {

constexpr Box kDirections{{-1, -1, -1}, {2, 2, 2}};

Index3 opposite(const Index3& direction) { return {-direction[0], -direction[1], -direction[2]}; }

/// With two ranks on a periodic axis both neighbours are the same rank, so the direction is the tag.
int tag_of(const Index3& direction) {
  return static_cast<int>(13 + direction[0] + 3 * direction[1] + 9 * direction[2]);
}

/// The points of a box next to its side in a direction: `depth` of them outside, or -`depth` inside.
Box rim(const Box& box, const Index3& direction, Index depth) {
  Box rim = box;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    const Index side = direction[axis] < 0 ? box.low[axis] : box.high[axis];
    const Index other = side + direction[axis] * depth;
    rim = rim.with_range(axis, std::min(side, other), std::max(side, other));
  }
  return rim;
}

/// Lays the parts of some arrays end to end, message by message.
class Packing {
 public:
  Packing(Frame frame, std::span<const ArrayView> arrays) : frame_(frame), arrays_(arrays) {}

  void add_message(int rank, int tag, const Box& points) {
    const Index start = size;
    for (const ArrayView& array : arrays_) {
      const Box part = intersection(points, array.box);
      if (part.empty()) continue;
      const Index3 extents = frame_.to_storage(part.extents());
      to_buffer.push_back({extents,
                           array.offset(part.low),
                           frame_.to_storage(array.stride),
                           size,
                           {1, extents[0], extents[0] * extents[1]}});
      size += part.size();
    }
    if (size > start) parcels.push_back({rank, tag, start, size - start});
  }

  std::vector<BoxCopy> from_buffer() const {
    std::vector<BoxCopy> copies;
    for (const BoxCopy& c : to_buffer)
      copies.push_back({c.extents, c.to, c.to_stride, c.from, c.from_stride});
    return copies;
  }

  struct Parcel {
    int rank;
    int tag;
    Index start;
    Index size;
  };

  std::vector<BoxCopy> to_buffer;
  std::vector<Parcel> parcels;
  Index size = 0;

 private:
  Frame frame_;
  std::span<const ArrayView> arrays_;
};

}  // namespace

template <class Real>
HaloExchange<Real>::HaloExchange(Backend& backend, Communicator communicator,
                                 const Decomposition& decomposition, Frame frame,
                                 std::span<const ArrayView> arrays)
    : backend_(backend), communicator_(std::move(communicator)) {
  const int rank = communicator_.rank();
  const Box owned = decomposition.owned(rank);
  const int depth = decomposition.halo_depth();
  Packing sent(frame, arrays);
  Packing received(frame, arrays);
  Packing kept(frame, arrays);
  Packing taken_back(frame, arrays);
  for_each_point(kDirections, [&](const Index3& direction) {
    const auto neighbour = decomposition.neighbour(rank, direction);
    if (!neighbour || direction == Index3{}) return;
    if (*neighbour == rank) {
      kept.add_message(rank, 0, rim(owned, direction, -depth));
      taken_back.add_message(rank, 0, rim(owned, opposite(direction), depth));
    } else {
      sent.add_message(*neighbour, tag_of(direction), rim(owned, direction, -depth));
      received.add_message(*neighbour, tag_of(opposite(direction)), rim(owned, direction, depth));
    }
  });

  std::vector<BoxCopy> wraps = kept.to_buffer;
  for (std::size_t n = 0; n < wraps.size(); ++n) {
    wraps[n].to = taken_back.to_buffer[n].from;
    wraps[n].to_stride = taken_back.to_buffer[n].from_stride;
  }
  wrapped_ = BoxCopies(backend, wraps);

  const auto prepare = [&](const Packing& packing, const std::vector<BoxCopy>& copies) {
    Traffic traffic{{backend, copies}, {backend, packing.size}, {}, {}};
    if (!backend.on_host()) traffic.staged = {backend, packing.size, Memory::staging};
    Real* for_mpi = backend.on_host() ? traffic.packed.data() : traffic.staged.data();
    for (const auto& parcel : packing.parcels) {
      traffic.messages.push_back(
          {parcel.rank, parcel.tag, for_mpi + parcel.start, parcel.size * sizeof(Real)});
    }
    return traffic;
  };
  outgoing_ = prepare(sent, sent.to_buffer);
  incoming_ = prepare(received, received.from_buffer());
}

template <class Real>
void HaloExchange<Real>::refresh(Real* state) {
  backend_.run(wrapped_.between(state, state));
  if (outgoing_.messages.empty() && incoming_.messages.empty()) return;
  const bool staged = !backend_.on_host();
  backend_.run(outgoing_.copies.between(state, outgoing_.packed.data()));
  if (staged) backend_.download(outgoing_.staged.data(), outgoing_.packed.data(), outgoing_.packed.bytes());
  communicator_.exchange(outgoing_.messages, incoming_.messages);
  if (staged) backend_.upload(incoming_.packed.data(), incoming_.staged.data(), incoming_.packed.bytes());
  backend_.run(incoming_.copies.between(incoming_.packed.data(), state));
}

template class HaloExchange<float>;
template class HaloExchange<double>;

}  // namespace undula
