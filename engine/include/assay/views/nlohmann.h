// The view of any nlohmann::basic_json. It names nothing of that library, so that it fits every version and
// every setting of it, and assay/assay.h can include it whether or not the library is there.
#pragma once

#include "assay/view.h"

namespace assay {

template <class Json>
struct View<Json, std::void_t<typename Json::json_pointer, typename Json::number_unsigned_t>> {
  using Items = typename Json::array_t::const_iterator;
  using Members = typename Json::object_t::const_iterator;
  static const auto& item(Items at) { return *at; }
  static const auto& name(Members at) { return at->first; }
  static const auto& value(Members at) { return at->second; }

  template <class Node>
  static void visit(const Node& node, ViewReader<Json>& to) {
    if (const auto* text = node.template get_ptr<const typename Json::string_t*>()) {
      to.string(*text);
    } else if (const auto* object = node.template get_ptr<const typename Json::object_t*>()) {
      to.object(object->begin(), object->size());
    } else if (const auto* array = node.template get_ptr<const typename Json::array_t*>()) {
      to.array(array->begin(), array->size());
    } else if (const auto* truth = node.template get_ptr<const typename Json::boolean_t*>()) {
      to.boolean(*truth);
    } else if (const auto* real = node.template get_ptr<const typename Json::number_float_t*>()) {
      to.number(static_cast<double>(*real));
    } else if (const auto* natural = node.template get_ptr<const typename Json::number_unsigned_t*>()) {
      to.number(std::uint64_t{*natural});
    } else if (const auto* integer = node.template get_ptr<const typename Json::number_integer_t*>()) {
      to.number(std::int64_t{*integer});
    } else {
      node.is_null() ? to.null() : to.refuse("binary data or a discarded parse");
    }
  }
};

}  // namespace assay
