// The part of the sampler that chooses the items of an array and the names of an object. It hands each child
// back to the search in sampler.cpp.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "assay/json.h"
#include "authoring/sampler_draft.h"

namespace assay::authoring {
namespace {

// The members that are declared come first, as they do in the schema.
Tree in_order(Tree object, const std::vector<std::string_view>& declared) {
  std::unordered_map<std::string_view, std::size_t> unplaced;
  for (std::size_t i = 0; i < object.names.size(); ++i) unplaced[object.names[i]] = i;
  Tree ordered = Tree::object();
  const auto place = [&](std::string_view name) {
    if (const auto entry = unplaced.extract(name))
      ordered.add(std::string(name), std::move(object.children[entry.mapped()]));
  };
  std::ranges::for_each(declared, place);
  std::ranges::for_each(object.names, place);
  return ordered;
}

}  // namespace

// If there is none, the draft is stuck where the child is.
std::optional<Tree> Sampler::make_child(const Task& task, Draft& draft, const std::string& token,
                                        const Tree* earlier) {
  std::optional<Tree> child = make(task, earlier);
  draft.lacks_child = !child;
  if (!child) {
    std::string pointer;
    append_pointer_token(pointer, token);
    stuck_.pointer.insert(0, pointer);
  }
  return child;
}

// Arrays

std::size_t Sampler::index_for(const Wish& wish, const Draft& draft) {
  std::size_t index = wish.child.index;
  // Nothing has evaluated an item that comes after all the tuples.
  const auto fails = [&](NodeId node) { return draft.constraints.fails(node); };
  model_.each_rule_in_place({wish.child.unnamed_by}, fails, [&](Rule rule) {
    if (rule.keyword->op == Op::prefix_items) index = std::max(index, rule.keyword->edges.size());
  });
  return index;
}

// A task for each item that the array must have, with what `contains` and the wishes ask of it.
std::vector<Sampler::Task> Sampler::needed_items(const Draft& draft, Range length) {
  // So many items must match, and no more than `most` may.
  struct Matches {
    NodeId node;
    std::uint64_t count;
    std::uint64_t most;
  };
  std::vector<Matches> matches;
  for (const Rule& rule : draft.constraints.rules_with(Op::contains)) {
    const Keyword& keyword = *rule.keyword;
    matches.push_back({keyword.edges[0].node, keyword.count, keyword.max_count});
  }
  for (const Keyword* keyword : draft.broken) {
    if (keyword->op != Op::contains) continue;
    if (keyword->max_count != UINT64_MAX && (keyword->count == 0 || random_->percent(50))) {
      matches.push_back({keyword->edges[0].node, keyword->max_count + 1, UINT64_MAX});
    } else if (keyword->count > 0) {
      matches.push_back({keyword->edges[0].node, random_->below(keyword->count), keyword->count - 1});
    }
  }
  std::uint64_t needed = std::max<std::uint64_t>(length.min, draft.breaks(Op::unique_items) ? 2 : 0);
  for (const Wish& wish : draft.wishes) needed = std::max<std::uint64_t>(needed, index_for(wish, draft) + 1);
  // Each `contains` gets items of its own, or else all share the same.
  const bool shares = matches.size() > 1 && random_->percent(50);
  std::uint64_t matching = 0;
  for (const Matches& some : matches) {
    const std::uint64_t count = std::min<std::uint64_t>(some.count, UINT32_MAX);
    matching = shares ? std::max(matching, count) : matching + count;
  }
  if (!matches.empty()) needed = std::max(needed, std::min(length.max, matching + random_->below(3)));

  model_.budget().spend(50 * std::min<std::uint64_t>(needed, std::uint64_t{1} << 55));
  std::vector<Task> items(needed);
  for (const Wish& wish : draft.wishes) wish.add_to(items[index_for(wish, draft)]);
  std::size_t first = random_->below(items.size() + 1);
  for (const Matches& some : matches) {
    model_.spend_on_list(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      Task& item = items[(first + i) % items.size()];
      if (i < some.count) item.passing.push_back(some.node);
      if (i >= some.most) item.failing.push_back(some.node);
    }
    if (!shares) first += std::min<std::uint64_t>(some.count, items.size());
  }
  return items;
}

std::optional<Tree> Sampler::build_array(const Task& task, Draft& draft, const Tree* earlier) {
  const Range length = counts_for(draft.constraints, draft.broken, Op::min_items, Op::max_items);
  if (length.min > length.max) return std::nullopt;
  std::vector<Task> items = needed_items(draft, length);
  const std::size_t needed = items.size();
  if (draft.has(Op::contains) || draft.breaks(Op::contains)) {
    draft.ways += 3;
  } else if (has_room() && needed < length.max) {
    items.resize(needed + std::min<std::uint64_t>(length.max - needed, random_->below(4)));
  }
  std::unordered_set<std::string> texts;
  const auto is_repeat = [&](const Tree& item) {
    return draft.has(Op::unique_items) && !texts.insert(item.to_json()).second;
  };
  Tree array = Tree::array();
  for (std::size_t index = 0; index < items.size(); ++index) {
    Task& item = items[index];
    item.depth = task.depth + 1;
    for (const NodeId node : draft.constraints.for_item(index)) item.passing.push_back(node);
    if (words_ != nullptr) item.usual = words_->item_type(task.depth);
    const Tree* kept =
        earlier != nullptr && index < earlier->children.size() ? &earlier->children[index] : nullptr;
    if (index > 0 && kept == nullptr && is_plain_ && item.route.empty() && !draft.has(Op::unique_items) &&
        !draft.breaks(Op::unique_items))
      kept = &array.children.back();
    if (index == 1 && draft.breaks(Op::unique_items)) kept = array.children.data();
    std::optional<Tree> value = make_child(item, draft, std::to_string(index), kept);
    // Each repeat makes room for a more varied item.
    for (std::size_t tries = index < needed ? 20 + 4 * index : 2; value && is_repeat(*value); --tries) {
      item.spread = items.size();
      room_ = std::max<std::ptrdiff_t>(room_, 3);
      value = tries == 0 ? std::nullopt : make_child(item, draft, std::to_string(index), nullptr);
    }
    if (!value && index < needed) return std::nullopt;
    if (!value) break;
    array.children.push_back(std::move(*value));
  }
  draft.lacks_child = false;
  return array;
}

// Objects

// A name that no `properties` declares.
std::optional<std::string> Sampler::other_name(const Draft& draft, const Child& child) {
  const Constraints& constraints = draft.constraints;
  std::vector<const regex::Pattern*> patterns;
  for (const Rule& rule : constraints.rules_with(Op::pattern_properties)) {
    for (const Edge& edge : rule.keyword->edges) patterns.push_back(edge.pattern);
  }
  model_.spend_on_list(patterns.size());
  const Task any_name{.passing = constraints.for_names(),
                      .kinds = bit(Kind::string),
                      .spread = 1 + draft.constraints.counts(Op::min_properties, Op::max_properties).min};
  for (int tries = 0; tries < 12; ++tries) {
    const regex::Pattern* pattern = child.pattern;
    if (pattern == nullptr && !patterns.empty() &&
        random_->percent(child.unnamed_by == no_node || tries > 3 ? 70 : 0))
      pattern = random_->pick(patterns);
    std::optional<std::string> name;
    if (tries == 4 && child.name.data() != nullptr) {
      name = child.name;
    } else if (words_ != nullptr && tries < 3) {
      name = random_->pick(words_->names);
    } else if (pattern != nullptr && (any_name.passing.empty() || tries % 2 == 0)) {
      name = scalars_.match(*random_, pattern->source());
    } else if (any_name.passing.empty()) {
      name = Scalars::word(*random_, any_name.spread);
      if (tries > 5) name = random_->pick({"0", "-", "A", " ", "é"}) + *name + random_->pick({"", " !"});
    } else if (std::optional<Tree> made = make(any_name, nullptr)) {
      name = std::move(made->text);
    }
    if (!name) return std::nullopt;
    if (child.pattern != nullptr && !child.pattern->matches(*name, model_.budget())) continue;
    if (child.unnamed_by != no_node && model_.names(child.unnamed_by, *name)) continue;
    if (allows_name(draft, *name, child.unnamed_by != no_node && waived_ != nullptr)) return name;
  }
  return std::nullopt;
}

// Whether a member could have the name at first sight.
bool Sampler::allows_name(const Draft& draft, const std::string& name, bool with_any_value) {
  if (std::ranges::find(draft.absent, name) != draft.absent.end()) return false;
  const auto is_false = [&](NodeId node) { return model_.truth(node).may == 0; };
  if (!with_any_value && std::ranges::any_of(draft.constraints.for_member(name), is_false)) return false;
  const Task task{.passing = draft.constraints.for_names()};
  return task.passing.empty() || meets(task, parse_draft(Tree::string(name), model_.budget()).root());
}

std::optional<std::string> Sampler::name_for(const Wish& wish, const Draft& draft) {
  if (wish.child.is == Child::Is::member) return std::string(wish.child.name);
  if (wish.child.is == Child::Is::other_member) return other_name(draft, wish.child);
  Task task{.passing = draft.constraints.for_names(), .kinds = bit(Kind::string)};
  wish.add_to(task);
  // In a closed object, only a declared name will do.
  for (const std::string_view name : random_->some(draft.constraints.declared(), 50)) {
    const Tree text = Tree::string(std::string(name));
    if (meets(task, parse_draft(text, model_.budget()).root())) return text.text;
  }
  std::optional<Tree> name = make(task, nullptr);
  return name ? std::optional(std::move(name->text)) : std::nullopt;
}

std::vector<std::string> Sampler::optional_names(const Task& task, const Draft& draft) {
  std::vector<std::string> names;
  if (!has_room()) return names;
  const std::vector<std::string_view> declared = draft.constraints.declared();
  const std::size_t eagerness = random_->pick<std::size_t>({15, 40, 70, 100});
  const std::size_t most = words_ != nullptr ? declared.size() : static_cast<std::size_t>(room_);
  const std::size_t count = (std::min(declared.size(), most) * eagerness + random_->below(100)) / 100;
  for (const std::string_view name : random_->some(declared, count)) names.emplace_back(name);
  if (words_ != nullptr) {
    std::erase(names, link_name);
    if (task.depth < links_ && std::ranges::find(declared, link_name) != declared.end())
      names.emplace_back(link_name);
  }
  // Other members belong in a map, and seldom in a record.
  const bool is_map = declared.empty() || std::ranges::any_of(draft.constraints.rules(), [&](Rule rule) {
                        const Op op = rule.keyword->op;
                        return op == Op::pattern_properties ||
                               (is_remainder(op) && !model_.keywords(rule.keyword->edges[0].node).empty() &&
                                model_.truth(rule.keyword->edges[0].node).may != 0);
                      });
  const std::size_t others = is_map                                         ? random_->below(4)
                             : random_->percent(words_ != nullptr ? 30 : 5) ? 1
                                                                            : 0;
  for (std::size_t i = 0; i < others; ++i) {
    std::optional<std::string> name = other_name(draft, {});
    if (!name) break;
    names.push_back(std::move(*name));
  }
  return names;
}

bool Sampler::add_member(Tree& object, const std::string& name, const Task& task, Draft& draft) {
  if (draft.names.contains(name)) return true;
  if (std::ranges::find(draft.absent, name) != draft.absent.end()) return false;
  model_.spend_on_list(draft.absent.size() + draft.wishes.size());
  Task member{.passing = draft.constraints.for_member(name), .depth = task.depth + 1};
  for (const Wish& wish : draft.wishes) {
    if (wish.name == name && wish.child.is != Child::Is::name) wish.add_to(member);
  }
  if (words_ != nullptr) member.usual = name == link_name ? Type::object : words_->type_of(name);
  const auto earlier = draft.earlier_members.find(name);
  const Tree* kept = earlier != draft.earlier_members.end() ? earlier->second : nullptr;
  // A member that nothing constrains may be a tag that some other branch asks about.
  if (kept == nullptr && words_ != nullptr && std::ranges::find(words_->tags, name) != words_->tags.end())
    kept = &random_->pick(words_->tag_values);
  std::optional<Tree> value = make_child(member, draft, name, kept);
  if (!value) return false;
  object.add(name, std::move(*value));
  draft.names.insert(name);
  return true;
}

// Adds the member with those that it requires, or else nothing.
void Sampler::add_optional_member(Tree& object, const std::string& name, const Task& task, Draft& draft) {
  const std::size_t before = object.names.size();
  bool fits = allows_name(draft, name, false) && add_member(object, name, task, draft);
  for (std::size_t added = before; fits && added < object.names.size(); ++added) {
    for (const Rule& rule : draft.constraints.rules_with(Op::dependent_required)) {
      for (const std::string_view other : model_.dependents(*rule.keyword, object.names[added]))
        fits = fits && add_member(object, std::string(other), task, draft);
    }
  }
  const Range size = counts_for(draft.constraints, draft.broken, Op::min_properties, Op::max_properties);
  if (fits && object.names.size() <= size.max) return;
  while (object.names.size() > before) {
    draft.names.erase(object.names.back());
    object.erase(object.names.size() - 1);
  }
}

std::optional<Tree> Sampler::build_object(const Task& task, Draft& draft, const Tree* earlier) {
  const Constraints& constraints = draft.constraints;
  const Range size = counts_for(constraints, draft.broken, Op::min_properties, Op::max_properties);
  if (size.min > size.max) return std::nullopt;
  std::vector<std::string> needed;
  for (Wish& wish : draft.wishes) {
    if (!wish.name) wish.name = name_for(wish, draft);
    if (wish.child.is != Child::Is::member) draft.ways += 2;
    if (!wish.name) return std::nullopt;
    needed.push_back(*wish.name);
  }
  needed.insert(needed.end(), constraints.present().begin(), constraints.present().end());
  const std::vector<std::string> optional = earlier != nullptr ? earlier->names : optional_names(task, draft);

  Tree object = Tree::object();
  draft.names.clear();
  draft.earlier_members.clear();
  for (std::size_t i = 0; earlier != nullptr && i < earlier->names.size(); ++i)
    draft.earlier_members.emplace(earlier->names[i], &earlier->children[i]);
  for (const std::string& name : needed) {
    if (!add_member(object, name, task, draft)) return std::nullopt;
  }
  for (const std::string& name : optional) {
    if (object.names.size() < size.max) add_optional_member(object, name, task, draft);
  }
  const std::vector<std::string_view> declared = constraints.declared();
  if (object.names.size() < size.min) {
    for (const std::string_view name : random_->some(declared, SIZE_MAX)) {
      if (object.names.size() < size.min) add_optional_member(object, std::string(name), task, draft);
    }
  }
  for (std::size_t misses = 0; object.names.size() < size.min && misses < 20 + object.names.size();) {
    const std::size_t before = object.names.size();
    if (const std::optional<std::string> name = other_name(draft, {}))
      add_optional_member(object, *name, task, draft);
    if (object.names.size() == before) ++misses;
  }
  draft.lacks_child = false;
  if (object.names.size() < 2) return object;
  return in_order(std::move(object), declared);
}

}  // namespace assay::authoring
