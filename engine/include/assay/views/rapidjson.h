// Include this to pass RapidJSON's documents and values, in UTF-8 and with any allocator.
#pragma once

#include <rapidjson/document.h>

#include "assay/view.h"

namespace assay {

template <class Json>
struct View<Json, std::enable_if_t<std::is_base_of_v<
                      rapidjson::GenericValue<rapidjson::UTF8<>, typename Json::AllocatorType>, Json>>> {
  using Node = typename Json::ValueType;
  using Items = const Node*;
  using Members = const typename Node::Member*;
  static const Node& item(Items at) { return *at; }
  static std::string_view name(Members at) { return {at->name.GetString(), at->name.GetStringLength()}; }
  static const Node& value(Members at) { return at->value; }

  static void visit(const Node& node, ViewReader<Json>& to) {
    if (node.IsString()) return to.string({node.GetString(), node.GetStringLength()});
    if (node.IsObject()) return to.object(node.MemberBegin().operator->(), node.MemberCount());
    if (node.IsArray()) return to.array(node.Begin(), node.Size());
    if (node.IsBool()) return to.boolean(node.GetBool());
    if (node.IsDouble()) return to.number(node.GetDouble());
    if (node.IsInt64()) return to.number(std::int64_t{node.GetInt64()});
    if (node.IsUint64()) return to.number(std::uint64_t{node.GetUint64()});
    to.null();
  }
};

}  // namespace assay
