// Hashing for the engine's tables. No outcome depends on a hash.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace assay {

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

inline std::uint64_t hash_text(std::string_view text) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  if (size <= 8) return mix(load_short(bytes, size), size);
  std::uint64_t hash = size;
  std::size_t at = 0;
  for (; at + 16 < size; at += 16) {
    hash = mix(load<std::uint64_t>(bytes + at), load<std::uint64_t>(bytes + at + 8) ^ hash);
  }
  const std::size_t last_two = size > 16 ? size - 16 : 0;
  return mix(load<std::uint64_t>(bytes + last_two),
             load<std::uint64_t>(bytes + size - 8) + hash * 0x9E3779B97F4A7C15);
}

}  // namespace assay
