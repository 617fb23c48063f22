#pragma once

#include <cstdint>
#include <span>

namespace undula {

enum class ByteOrder { little, big };
enum class NumberKind { signed_integer, unsigned_integer, ieee_float, ibm_float };

/// How a file stores a number. Integers take 1, 2, 3, 4 or 8 bytes, IEEE floats 4 or 8, IBM floats 4.
struct NumberFormat {
  NumberKind kind = NumberKind::ieee_float;
  int bytes = 4;
  ByteOrder order = ByteOrder::little;

  bool is_integer() const {
    return kind == NumberKind::signed_integer || kind == NumberKind::unsigned_integer;
  }
};

/// Decodes as many consecutive numbers as `values` holds.
void decode(const NumberFormat& format, const char* bytes, std::span<double> values);

/// The same for integers, exactly. Unsigned ones beyond 63 bits keep their bit pattern.
void decode(const NumberFormat& format, const char* bytes, std::span<std::int64_t> values);

}  // namespace undula
