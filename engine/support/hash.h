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

// Varies from run to run where addresses are randomised, so that input cannot be prepared to collide.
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

// The first eight and the last four bytes of a string, with zeros where it is too short. With its length,
// they are all there is to a string of up to twelve bytes.
struct Ends {
  std::uint64_t first = 0;
  std::uint32_t last = 0;
};

// By length modulo 256, which saves a comparison. So some longer strings lose some of their first bytes.
inline constexpr std::array<std::uint64_t, 256> first_bytes = [] {
  std::array<std::uint64_t, 256> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    masks[size] = size < 8 ? (std::uint64_t{1} << (8 * size)) - 1 : ~std::uint64_t{0};
  }
  return masks;
}();

// A padded string follows its 32-bit length and can be read for eight bytes from its start, so it needs no
// branches. Where it is shorter than four, the upper bytes of its length supply the zeros.
template <bool padded>
Ends ends_of(std::string_view text) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  if (padded || size >= 8) {
    return {load<std::uint64_t>(bytes) & first_bytes[size & 0xFF], load<std::uint32_t>(bytes + size - 4)};
  }
  const std::uint64_t word = load_short(bytes, size);
  return {word, static_cast<std::uint32_t>(size >= 4 ? word >> (8 * size - 32) : word << (32 - 8 * size))};
}

// The same whether or not the string is padded.
template <bool padded = false>
[[gnu::always_inline]] inline std::uint64_t hash_text(std::string_view text) {
  const Ends ends = ends_of<padded>(text);
  const char* bytes = text.data();
  const std::size_t size = text.size();
  std::uint64_t hash = mix(ends.first, ends.last | size << 32);
  if (size <= 12) return hash;
  if (size <= 20) return mix(hash, load<std::uint64_t>(bytes + size - 12));
  const auto add = [&](std::size_t at) {
    hash = mix(load<std::uint64_t>(bytes + at), load<std::uint64_t>(bytes + at + 8) ^ hash);
  };
  for (std::size_t at = 0; at + 20 < size; at += 16) add(at);
  add(size - 20);
  return hash;
}

// For standard containers of users' text, since names that collide under std::hash are easy to make.
struct TextHash {
  std::size_t operator()(std::string_view text) const { return hash_text(text); }
};

}  // namespace assay
