// A view of an nlohmann::json, with the members of TapeView.
#pragma once

#include <cmath>
#include <string_view>

#include <nlohmann/json.hpp>

#include "json/access.h"
#include "json/document.h"
#include "json/kind.h"
#include "json/number.h"

namespace assay::json {

class NlohmannView {
  using Json = nlohmann::json;

 public:
  static constexpr bool names_can_repeat = false;
  static constexpr bool strings_are_padded = false;

  explicit NlohmannView(const Json* value) : value_(value) {}

  // Throws Malformed for what nlohmann can hold and JSON cannot.
  Kind kind() const {
    switch (value_->type()) {
      case Json::value_t::null: return Kind::null;
      case Json::value_t::object: return Kind::object;
      case Json::value_t::array: return Kind::array;
      case Json::value_t::string: return Kind::string;
      case Json::value_t::boolean: return as<Json::boolean_t>() ? Kind::true_value : Kind::false_value;
      case Json::value_t::number_integer:
      case Json::value_t::number_unsigned: return Kind::integer;
      case Json::value_t::number_float:
        if (std::isfinite(as<Json::number_float_t>())) return Kind::real;
        break;
      default: break;
    }
    throw_not_json();
  }

  Kinds kind_bit() const { return bit(kind()); }

  std::string_view string() const { return as<Json::string_t>(); }

  Number number() const {
    if (value_->is_number_unsigned()) return Number::of(as<Json::number_unsigned_t>());
    if (value_->is_number_integer()) return Number::of(as<Json::number_integer_t>());
    return Number::of(as<Json::number_float_t>());
  }

  std::size_t size() const {
    return value_->is_array() ? as<Json::array_t>().size() : as<Json::object_t>().size();
  }

  std::size_t rough_size() const { return size(); }

  class Items {
   public:
    explicit Items(const Json::array_t& array) : at_(array.data()), end_(at_ + array.size()) {}
    bool more() const { return at_ != end_; }
    void next(Kinds = 0) { ++at_; }
    NlohmannView value() const { return NlohmannView(at_); }

   private:
    const Json* at_;
    const Json* end_;
  };

  class Members {
   public:
    explicit Members(const Json::object_t& object) : at_(object.begin()), left_(object.size()) {}
    bool more() const { return left_ != 0; }
    // Stepping off the last member would climb the whole tree for nothing.
    void next(Kinds = 0) {
      if (--left_ != 0) ++at_;
    }
    std::string_view name() const { return at_->first; }
    // nlohmann's names are not values, so this is a copy, which lasts until the next call on this thread.
    NlohmannView key() const {
      thread_local Json copy = "";
      copy.get_ref<Json::string_t&>() = at_->first;
      return NlohmannView(&copy);
    }
    NlohmannView value() const { return NlohmannView(&at_->second); }

   private:
    Json::object_t::const_iterator at_;
    std::size_t left_;
  };

  Items items() const { return Items(as<Json::array_t>()); }
  Members members() const { return Members(as<Json::object_t>()); }

  const void* items_end() const { return as<Json::array_t>().data() + size(); }

  const void* address() const { return value_; }
  static NlohmannView at(const void* address) { return NlohmannView(static_cast<const Json*>(address)); }

  template <class T>
  const T& as() const {
    const T* held = value_->get_ptr<const T*>();
    if (held == nullptr) __builtin_unreachable();
    return *held;
  }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] static void throw_not_json() {
    throw Malformed("the value holds NaN, an infinity, binary data or a discarded parse, which JSON cannot");
  }

  const Json* value_;
};

inline Value to_value(NlohmannView view) {
  return Access::make(static_cast<const nlohmann::json*>(view.address()));
}

}  // namespace assay::json
