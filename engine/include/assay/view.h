// How assay reads the values of a JSON library. A kind of value joins by specialising `View`, and
// `check`, `explain` and `compile` then take it as it is. The headers in assay/views/ are examples.
//
//   template <>
//   struct assay::View<Node> {
//     using Items = ...;    // Iterators over an array and over an object. They need `++` and a default
//     using Members = ...;  // constructor, and must be trivially copyable.
//     static const Node& item(Items at);
//     static std::string_view name(Members at);
//     static const Node& value(Members at);
//
//     // Calls exactly one of the public functions of `ViewReader`, such as `to.boolean(true)`.
//     static void visit(const Node& node, assay::ViewReader<Node>& to);
//   };
//
// A view is called once for each value, in order, on the caller's thread, and before anything is validated.
// What it tells is laid out as simdjson lays out a parsed text, so the engine has one form of value to know.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace assay {

template <class Json, class Enable = void>
struct View;

// The library's memory, which a ViewReader fills. Views have no need of it.
class TapeSpace {
 public:
  struct Buffer {
    char* begin = nullptr;
    char* end = nullptr;
  };
  Buffer words, strings, containers;
  std::size_t max_depth = 0;

  // Makes room for `more` bytes at `at`, and says where that place is now. Null if it cannot.
  virtual char* grow(Buffer& buffer, char* at, std::size_t more) = 0;
  virtual bool put_literal(char* at, std::string_view literal) = 0;
  // After these, as after a failure above, the library reports why the reader stopped.
  virtual void refuse(std::string_view what) = 0;
  virtual void refuse_depth() = 0;

 protected:
  ~TapeSpace() = default;
};

template <class Json>
class ViewReader {
  using Items = typename View<Json>::Items;
  using Members = typename View<Json>::Members;

 public:
  void null() { put(tag('n')); }
  void boolean(bool value) { put(tag(value ? 't' : 'f')); }
  void number(std::int64_t value) { put_number('l', value); }
  void number(std::uint64_t value) { put_number(value > INT64_MAX ? 'u' : 'l', value); }
  // Without this, an `int` or a `long long` would suit each of the others equally.
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer> && sizeof(Integer) <= 8, int> = 0>
  void number(Integer value) {
    number(static_cast<std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>>(value));
  }
  // It stands for its shortest decimal form.
  void number(double value) { std::isfinite(value) ? put_number('d', value) : refuse("NaN or an infinity"); }
  // A number of any size, spelt as in JSON.
  void literal(std::string_view digits) {
    if (!space_.put_literal(word_, digits)) return stop();
    word_ += 16;
  }
  // The text must be UTF-8. It is a std::string_view, or anything else with `data()` and `size()`.
  template <class Text = std::string_view>
  void string(const Text& text) {
    constexpr std::size_t length_and_padding = 20;
    const char* const data = text.data();
    const std::size_t size = text.size();
    if (!has_room(space_.strings, byte_, size + length_and_padding)) return stop();
    put(tag('"') | static_cast<std::uint64_t>(byte_ - space_.strings.begin));
    const auto length = static_cast<std::uint32_t>(size);
    std::memcpy(byte_, &length, sizeof length);
    copy<has_16_bytes<Text>>(byte_ + sizeof length, data, size);
    byte_ += sizeof length + size;
  }
  void array(Items first, std::size_t size) {
    if (open('[', size)) innermost_->items = first;
  }
  void object(Members first, std::size_t size) {
    if (open('{', size)) innermost_->members = first;
  }
  // For what JSON cannot hold, such as "binary data". It makes the document malformed.
  void refuse(std::string_view what) {
    space_.refuse(what);
    stop();
  }
  // How many containers hold the value that is being visited.
  std::size_t depth() const { return depth_; }

 private:
  friend class Input;

  // An array or an object that is being read. Values can nest deeper than a thread's stack allows, so these
  // are kept in `TapeSpace::containers`.
  struct Container {
    Items items;
    Members members;
    std::size_t left;
    std::uint64_t opening;  // its first word, with that word's own index in place of the index of its end
  };
  static_assert(std::is_trivially_copyable_v<Container>, "a view's iterators must be trivially copyable");

  // The tape's first word is not the root's.
  explicit ViewReader(TapeSpace& space)
      : space_(space), word_(space.words.begin + 8), byte_(space.strings.begin) {}

  // Returns about the length of the value as text. Flattening it keeps the reader's fields in registers.
  [[gnu::flatten]] static std::size_t read(const void* root, TapeSpace& space) {
    ViewReader reader(space);
    View<Json>::visit(*static_cast<const Json*>(root), reader);
    while (reader.depth_ > 0 && !reader.has_stopped_) {
      const bool in_object = reader.innermost_->opening >> 56 == '{';
      in_object ? reader.resume<'}'>(&Container::members) : reader.resume<']'>(&Container::items);
    }
    return 2 * reader.index() + static_cast<std::size_t>(reader.byte_ - space.strings.begin);
  }

  // Reads on in the innermost container until it closes, a child of it opens, or the reader stops.
  template <char closing, class Iterator>
  void resume(Iterator Container::*cursor) {
    Iterator next = innermost_->*cursor;
    for (std::size_t left = innermost_->left; left > 0;) {
      const Iterator child = next;
      // A step past the last child of a std::map would climb to its root. A pointer's step costs nothing.
      if (--left > 0 || std::is_pointer_v<Iterator>) ++next;
      has_opened_ = false;
      if constexpr (closing == '}') {
        string(View<Json>::name(child));
        if (has_stopped_) return;
        View<Json>::visit(View<Json>::value(child), *this);
      } else {
        View<Json>::visit(View<Json>::item(child), *this);
      }
      if (has_stopped_) return;
      if (has_opened_) {
        innermost_[-1].*cursor = next;
        innermost_[-1].left = left;
        return;
      }
    }
    put(tag(closing));
    const std::uint64_t opening = innermost_->opening;
    const std::uint64_t word = opening >> 32 << 32 | index();
    std::memcpy(space_.words.begin + 8 * (opening & UINT32_MAX), &word, 8);
    --depth_;
    if (depth_ > 0) --innermost_;
  }

  // Makes room for the container's own words and those of its children: at most a name and a number each.
  bool open(char bracket, std::size_t size) {
    constexpr std::size_t most_counted = 0xFFFFFF;
    promised_ += 8 * (2 + 3 * size);
    char* top = space_.containers.begin + depth_ * sizeof(Container);
    if (depth_ == space_.max_depth) space_.refuse_depth();
    if (depth_ == space_.max_depth || !has_room(space_.containers, top, sizeof(Container)) ||
        !has_room(space_.words, word_, promised_ - 8 * index())) {
      stop();
      return false;
    }
    ++depth_;
    innermost_ = reinterpret_cast<Container*>(top);
    has_opened_ = true;
    innermost_->left = size;
    innermost_->opening =
        tag(bracket) | std::uint64_t{size < most_counted ? size : most_counted} << 32 | index();
    word_ += 8;
    return true;
  }

  bool has_room(TapeSpace::Buffer& buffer, char*& at, std::size_t more) {
    if (__builtin_expect(more <= static_cast<std::size_t>(buffer.end - at), 1)) return true;
    char* const moved = space_.grow(buffer, at, more);
    if (moved != nullptr) at = moved;
    return moved != nullptr;
  }

  std::size_t index() const { return static_cast<std::size_t>(word_ - space_.words.begin) / 8; }
  void stop() { has_stopped_ = true; }

  static constexpr std::uint64_t tag(char letter) { return static_cast<std::uint64_t>(letter) << 56; }
  template <class Word>
  void put(Word word) {
    std::memcpy(word_, &word, 8);
    word_ += 8;
  }
  template <class Number>
  void put_number(char letter, Number value) {
    put(tag(letter));
    put(value);
  }

  // Whether that much can be read even of an empty text. libstdc++ never gives a string less room.
  template <class Text>
#if defined(__GLIBCXX__) && _GLIBCXX_USE_CXX11_ABI
  static constexpr bool has_16_bytes = std::is_same_v<Text, std::string>;
#else
  static constexpr bool has_16_bytes = false;
#endif

  // Most strings are too short to be worth a call. Their two ends overlap.
  template <bool can_read_16_bytes>
  static void copy(char* to, const char* from, std::size_t size) {
    if (size > 32) {
      std::memcpy(to, from, size);
    } else if (size > 16) {
      copy_ends<16>(to, from, size);
    } else if (can_read_16_bytes) {
      std::memcpy(to, from, 16);
    } else if (size >= 8) {
      copy_ends<8>(to, from, size);
    } else if (size >= 4) {
      copy_ends<4>(to, from, size);
    } else if (size > 0) {
      copy_ends<1>(to, from, size);
      to[size / 2] = from[size / 2];
    }
  }
  template <std::size_t width>
  static void copy_ends(char* to, const char* from, std::size_t size) {
    std::memcpy(to, from, width);
    std::memcpy(to + size - width, from + size - width, width);
  }

  TapeSpace& space_;
  char* word_;
  char* byte_;
  std::size_t promised_ = 8;  // the bytes of tape that the containers so far may need
  std::size_t depth_ = 0;
  Container* innermost_ = nullptr;
  bool has_opened_ = false;
  bool has_stopped_ = false;
};

}  // namespace assay
