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
#include <string_view>
#include <type_traits>

namespace assay {

template <class Json, class Enable = void>
struct View;

// The library's memory, which a ViewReader fills. Views have no need of it.
class TapeSpace {
 public:
  struct Buffer {
    char* data = nullptr;
    std::size_t size = 0;
  };
  Buffer words, strings, parents;
  std::size_t max_depth = 0;

  // After any of these has failed, the library reports why.
  virtual bool grow(Buffer& buffer, std::size_t size) = 0;
  virtual bool put_literal(std::size_t word, std::string_view literal) = 0;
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
  void null() { put('n'); }
  void boolean(bool value) { put(value ? 't' : 'f'); }
  void number(std::int64_t value) { put_number('l', value); }
  void number(std::uint64_t value) { put_number(value > INT64_MAX ? 'u' : 'l', value); }
  // It stands for its shortest decimal form.
  void number(double value) { std::isfinite(value) ? put_number('d', value) : refuse("NaN or an infinity"); }
  // A number of any size, spelt as in JSON.
  void literal(std::string_view digits) {
    if (!space_.put_literal(words_, digits)) return stop();
    words_ += 2;
  }
  // The text must be UTF-8.
  void string(std::string_view text) {
    const std::size_t end = bytes_ + sizeof(std::uint32_t) + text.size();
    if (!has_room(space_.strings, strings_, end + padding)) return stop();
    const auto size = static_cast<std::uint32_t>(text.size());
    std::memcpy(strings_.data + bytes_, &size, sizeof size);
    copy(strings_.data + bytes_ + sizeof size, text.data(), text.size());
    put('"', bytes_);
    bytes_ = end;
  }
  void array(Items first, std::size_t size) {
    if (open('[', size)) container_.items = first;
  }
  void object(Members first, std::size_t size) {
    if (open('{', size)) container_.members = first;
  }
  // For what JSON cannot hold, such as "binary data". It makes the document malformed.
  void refuse(std::string_view what) {
    space_.refuse(what);
    stop();
  }

 private:
  friend class Input;

  // An array or an object that is being read. Values can nest deeper than a thread's stack allows, so those
  // around it wait in `TapeSpace::parents`.
  struct Container {
    Items items{};
    Members members{};
    std::size_t left = 0;
    std::uint32_t word = 0;
    bool is_object = false;
  };
  static_assert(std::is_trivially_copyable_v<Container>, "a view's iterators must be trivially copyable");
  static constexpr std::size_t padding = 8;

  explicit ViewReader(TapeSpace& space) : space_(space), tape_(space.words), strings_(space.strings) {}

  // Returns about the length of the value as text. Flattening it keeps the reader's fields in registers.
  [[gnu::flatten]] static std::size_t read(const void* root, TapeSpace& space) {
    ViewReader reader(space);
    View<Json>::visit(*static_cast<const Json*>(root), reader);
    while (reader.depth_ > 0) reader.step();
    return 2 * reader.words_ + reader.bytes_;
  }

  // An iterator never moves past the last child, which for a tree would be a climb to its root.
  void step() {
    constexpr std::size_t most_words = 3;  // a name and a number
    if (!has_room(space_.words, tape_, 8 * (words_ + most_words))) return stop();
    if (container_.left == 0) return close();
    if (container_.is_object) {
      const Members member = container_.members;
      if (--container_.left != 0) ++container_.members;
      string(View<Json>::name(member));
      if (depth_ > 0) View<Json>::visit(View<Json>::value(member), *this);
    } else {
      const Items item = container_.items;
      if (--container_.left != 0) ++container_.items;
      View<Json>::visit(View<Json>::item(item), *this);
    }
  }

  bool open(char bracket, std::size_t size) {
    const std::size_t needed = (depth_ + 1) * sizeof(Container);
    if (depth_ == space_.max_depth) space_.refuse_depth();
    if (depth_ == space_.max_depth ||
        (needed > space_.parents.size && !space_.grow(space_.parents, needed))) {
      stop();
      return false;
    }
    const Container parent = container_;
    std::memcpy(space_.parents.data + depth_++ * sizeof parent, &parent, sizeof parent);
    container_.left = size;
    container_.word = static_cast<std::uint32_t>(words_);
    container_.is_object = bracket == '{';
    put(bracket, std::uint64_t{size < 0xFFFFFF ? size : 0xFFFFFF} << 32);
    return true;
  }

  void close() {
    put(container_.is_object ? '}' : ']');
    const auto end = static_cast<std::uint32_t>(words_);
    std::memcpy(tape_.data + std::size_t{8} * container_.word, &end, sizeof end);
    Container parent;
    std::memcpy(&parent, space_.parents.data + --depth_ * sizeof parent, sizeof parent);
    container_ = parent;
  }

  bool has_room(TapeSpace::Buffer& buffer, TapeSpace::Buffer& known, std::size_t size) {
    if (size <= known.size) return true;
    const bool grown = space_.grow(buffer, size);
    known = buffer;
    return grown;
  }

  void put(char tag, std::uint64_t rest = 0) {
    const std::uint64_t word = static_cast<std::uint64_t>(tag) << 56 | rest;
    std::memcpy(tape_.data + 8 * words_++, &word, 8);
  }
  template <class Number>
  void put_number(char tag, Number value) {
    put(tag);
    std::memcpy(tape_.data + 8 * words_++, &value, 8);
  }

  // Most strings are too short to be worth a call. Their two ends overlap.
  static void copy(char* to, const char* from, std::size_t size) {
    if (size > 16) {
      std::memcpy(to, from, size);
    } else if (size >= 8) {
      std::memcpy(to, from, 8);
      std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
      std::memcpy(to, from, 4);
      std::memcpy(to + size - 4, from + size - 4, 4);
    } else {
      for (std::size_t i = 0; i < size; ++i) to[i] = from[i];
    }
  }

  void stop() { depth_ = 0; }

  TapeSpace& space_;
  TapeSpace::Buffer tape_, strings_;  // copies, which need not be read again after each write
  std::size_t words_ = 1;             // the tape's first word is not the root's
  std::size_t bytes_ = 0;
  std::size_t depth_ = 0;
  Container container_;
};

}  // namespace assay
