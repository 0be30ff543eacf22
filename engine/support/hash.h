// Hashing for the engine's tables. No outcome depends on a hash.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace assay {

static_assert(std::endian::native == std::endian::little);

template <class Word>
Word load(const void* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Varies with where the program was loaded, so that input cannot be prepared to collide.
inline std::uint64_t hash_seed() {
  static const char anchor = 0;
  return reinterpret_cast<std::uintptr_t>(&anchor) * 0x9E3779B97F4A7C15;
}

inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a ^ hash_seed()) * (b ^ ~hash_seed() ^ 0xD6E8FEB86659FD93);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

// Up to eight bytes as a little-endian word, zero-filled. Reads nothing outside them.
inline std::uint64_t load_short(const char* bytes, std::size_t size) {
  if (size >= 4) {
    const std::uint64_t end = load<std::uint32_t>(bytes + size - 4);
    return load<std::uint32_t>(bytes) | end << (8 * (size - 4));
  }
  if (size == 0) return 0;
  const auto at = [&](std::size_t i) {
    return std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  };
  return at(0) | at(size / 2) | at(size - 1);
}

// The first and the last eight bytes of a string, or twice the whole of a shorter one. With its length, they
// are all there is to a string of up to 16 bytes.
struct Ends {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

struct EndTables {
  std::array<std::uint64_t, 256> masks{};
  std::array<std::uint8_t, 256> last_offsets{};
};

inline constexpr EndTables end_tables = [] {
  EndTables tables;
  for (std::size_t size = 0; size < 256; ++size) {
    tables.masks[size] = size < 8 ? (std::uint64_t{1} << (8 * size)) - 1 : ~std::uint64_t{0};
    tables.last_offsets[size] = static_cast<std::uint8_t>(size < 8 ? 0 : size - 8);
  }
  return tables;
}();

// A padded string can be read for eight bytes from its start whatever its length, which saves the branches.
// The tables go by the length modulo 256, so of a longer string, these are some other bytes.
template <bool padded>
Ends ends_of(std::string_view text) {
  const char* bytes = text.data();
  const auto size = static_cast<std::uint8_t>(text.size());
  if (padded || size >= 8) {
    const std::uint64_t mask = end_tables.masks[size];
    return {load<std::uint64_t>(bytes) & mask,
            load<std::uint64_t>(bytes + end_tables.last_offsets[size]) & mask};
  }
  const std::uint64_t word = load_short(bytes, size);
  return {word, word};
}

// The same whether or not the string is padded.
template <bool padded = false>
std::uint64_t hash_text(std::string_view text) {
  const Ends ends = ends_of<padded>(text);
  std::uint64_t hash = mix(ends.first, ends.last + text.size() * 0x9E3779B97F4A7C15);
  if (text.size() <= 16) return hash;
  const auto add = [&](const char* bytes) {
    hash = mix(load<std::uint64_t>(bytes), load<std::uint64_t>(bytes + 8) ^ hash);
  };
  for (std::size_t at = 0; at + 16 < text.size(); at += 16) add(text.data() + at);
  add(text.data() + text.size() - 16);
  return hash;
}

}  // namespace assay
