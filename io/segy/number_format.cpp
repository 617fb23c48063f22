#include "io/segy/number_format.hpp"

#include <bit>
#include <stdexcept>

namespace undula {
namespace {

template <int Bytes, ByteOrder Order>
std::uint64_t load(const char* bytes) {
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (int n = 0; n < Bytes; ++n) {
    const std::uint64_t byte = static_cast<unsigned char>(bytes[n]);
    bits |= byte << 8 * (Order == ByteOrder::big ? Bytes - 1 - n : n);
  }
  return bits;
}

template <int Bytes>
std::int64_t with_sign(std::uint64_t bits) {
  constexpr int kUnused = 64 - 8 * Bytes;
  return static_cast<std::int64_t>(bits << kUnused) >> kUnused;
}

/// A sign, a power of 16 in excess 64, and a 24-bit fraction, which need not be normalised.
double from_ibm(std::uint64_t bits) {
  const int exponent = 4 * (static_cast<int>(bits >> 24U & 0x7FU) - 64) - 24;
  const auto power_of_two = std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
  const double magnitude = static_cast<double>(bits & 0xFFFFFFU) * power_of_two;
  return (bits >> 31U) != 0 ? -magnitude : magnitude;
}

double from_single(std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

template <int Bytes, ByteOrder Order, class Value>
void decode_as(NumberKind kind, const char* bytes, std::span<Value> values) {
  const auto each = [&](auto meaning) {
    for (std::size_t n = 0; n < values.size(); ++n) {
      values[n] = static_cast<Value>(meaning(load<Bytes, Order>(bytes + n * Bytes)));
    }
  };
  switch (kind) {
    case NumberKind::signed_integer: return each([](std::uint64_t bits) { return with_sign<Bytes>(bits); });
    case NumberKind::unsigned_integer: return each([](std::uint64_t bits) { return bits; });
    case NumberKind::ibm_float: return each([](std::uint64_t bits) { return from_ibm(bits); });
    case NumberKind::ieee_float:
      return each(
          [](std::uint64_t bits) { return Bytes == 4 ? from_single(bits) : std::bit_cast<double>(bits); });
  }
}

template <ByteOrder Order, class Value>
void decode_in_order(const NumberFormat& format, const char* bytes, std::span<Value> values) {
  switch (format.bytes) {
    case 1: return decode_as<1, Order>(format.kind, bytes, values);
    case 2: return decode_as<2, Order>(format.kind, bytes, values);
    case 3: return decode_as<3, Order>(format.kind, bytes, values);
    case 4: return decode_as<4, Order>(format.kind, bytes, values);
    case 8: return decode_as<8, Order>(format.kind, bytes, values);
    default: throw std::logic_error("no number has this width");
  }
}

template <class Value>
void decode_any(const NumberFormat& format, const char* bytes, std::span<Value> values) {
  if (format.order == ByteOrder::big) return decode_in_order<ByteOrder::big>(format, bytes, values);
  decode_in_order<ByteOrder::little>(format, bytes, values);
}

}  // namespace

void decode(const NumberFormat& format, const char* bytes, std::span<double> values) {
  decode_any(format, bytes, values);
}

void decode(const NumberFormat& format, const char* bytes, std::span<std::int64_t> values) {
  if (!format.is_integer()) throw std::logic_error("these numbers are not integers");
  decode_any(format, bytes, values);
}

}  // namespace undula
