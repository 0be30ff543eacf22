// Memory for things that all die together.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace assay {

class Arena : public std::pmr::monotonic_buffer_resource {
 public:
  using monotonic_buffer_resource::monotonic_buffer_resource;

  template <class T>
  std::span<T> array(std::size_t size, const T& value = {}) {
    T* data = room_for<T>(size);
    std::uninitialized_fill_n(data, size, value);
    return {data, size};
  }

  template <class T>
  T* keep(const T& value) {
    return std::construct_at(room_for<T>(1), value);
  }

  template <class Container>
  auto copy(const Container& values) {
    using T = typename Container::value_type;
    T* data = room_for<T>(values.size());
    std::uninitialized_copy(values.begin(), values.end(), data);
    return std::span<T>(data, values.size());
  }

  std::string_view copy_text(std::string_view text) { return {copy(text).data(), text.size()}; }

 private:
  template <class T>
  T* room_for(std::size_t size) {
    static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
    return size == 0 ? nullptr : std::pmr::polymorphic_allocator<T>(this).allocate(size);
  }
};

}  // namespace assay
