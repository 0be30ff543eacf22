// Include this to pass Boost.JSON's values, objects and arrays.
#pragma once

#include <boost/json/value.hpp>

#include "assay/view.h"

namespace assay {

template <class Json>
struct View<Json, std::enable_if_t<std::is_same_v<Json, boost::json::value> ||
                                   std::is_same_v<Json, boost::json::object> ||
                                   std::is_same_v<Json, boost::json::array>>> {
  using Items = boost::json::array::const_iterator;
  using Members = boost::json::object::const_iterator;
  static const boost::json::value& item(Items at) { return *at; }
  static std::string_view name(Members at) { return {at->key().data(), at->key().size()}; }
  static const boost::json::value& value(Members at) { return at->value(); }

  static void visit(const boost::json::array& array, ViewReader<Json>& to) {
    to.array(array.begin(), array.size());
  }
  static void visit(const boost::json::object& object, ViewReader<Json>& to) {
    to.object(object.begin(), object.size());
  }
  static void visit(const boost::json::value& node, ViewReader<Json>& to) {
    if (const auto* text = node.if_string()) return to.string({text->data(), text->size()});
    if (const auto* object = node.if_object()) return visit(*object, to);
    if (const auto* array = node.if_array()) return visit(*array, to);
    if (const auto* truth = node.if_bool()) return to.boolean(*truth);
    if (const auto* real = node.if_double()) return to.number(*real);
    if (const auto* integer = node.if_int64()) return to.number(*integer);
    if (const auto* natural = node.if_uint64()) return to.number(*natural);
    to.null();
  }
};

}  // namespace assay
