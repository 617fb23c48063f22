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
HaloExchange<Real>::HaloExchange(Backend& backend, HaloRoute route, const Communicator& communicator,
                                 const Decomposition& decomposition, Frame frame,
                                 std::span<const ArrayView> arrays)
    : backend_(backend), staged_(!backend.on_host() && route == HaloRoute::staged) {
  const int rank = communicator.rank();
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

  if (sent.size == 0 && received.size == 0) return;
  const auto prepare = [&](const Packing& packing, const std::vector<BoxCopy>& copies,
                           StandingMessages::Direction direction) {
    Buffer<Real> packed(backend, packing.size);
    Buffer<Real> staged(backend, staged_ ? packing.size : 0, Memory::staging);
    std::vector<Message> messages;
    for (const auto& parcel : packing.parcels)
      messages.push_back({parcel.rank, parcel.tag, (staged_ ? staged : packed).data() + parcel.start,
                          parcel.size * sizeof(Real)});
    return Traffic{
        {backend, copies}, std::move(packed), std::move(staged), {communicator, direction, messages}};
  };
  outgoing_.emplace(prepare(sent, sent.to_buffer, StandingMessages::Direction::send));
  incoming_.emplace(prepare(received, received.from_buffer(), StandingMessages::Direction::receive));
}

template <class Real>
void HaloExchange<Real>::refresh(Real* state) {
  backend_.run(wrapped_.between(state, state));
  if (!outgoing_ || !incoming_) return;
  Traffic& out = *outgoing_;
  Traffic& in = *incoming_;
  backend_.run(out.copies.between(state, out.packed.data()));
  if (staged_) backend_.copy(out.staged.data(), out.packed.data(), out.packed.bytes());
  // MPI does not wait for the back end: neither for this packing, nor for the last unpacking.
  backend_.synchronize();
  in.messages.start();
  out.messages.start();
  in.messages.wait();
  if (staged_) backend_.copy(in.packed.data(), in.staged.data(), in.packed.bytes());
  backend_.run(in.copies.between(in.packed.data(), state));
  out.messages.wait();
}

template class HaloExchange<float>;
template class HaloExchange<double>;

}  // namespace undula
