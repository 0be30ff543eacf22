// First the search for one value, then how a subschema is made to fail, and last arrays and objects.
#include "authoring/sampler.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "assay/json.h"

namespace assay::authoring {
namespace {

constexpr std::size_t deepest_value = 200;
constexpr std::size_t mending_rounds = 12;

template <class T>
void append_all(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

Kinds kinds_of(Type type) {
  constexpr std::array kinds = {bit(Kind::null),   json::boolean_kinds, json::number_kinds,
                                bit(Kind::string), bit(Kind::array),    bit(Kind::object)};
  return kinds[static_cast<std::size_t>(type)];
}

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

json::Document parse_draft(const Tree& tree, Budget& budget) {
  const std::string text = tree.to_json();
  budget.spend(100 + text.size());
  return json::Document(text, budget.limits().document_depth);
}

}  // namespace

// What is asked of one value.
struct Sampler::Task {
  std::vector<NodeId> passing = {};
  std::vector<NodeId> failing = {};
  std::span<const Aim> route = {};  // its first aim is for this value
  Kinds kinds = json::all_kinds;
  std::size_t depth = 0;
  std::size_t spread = 0;          // it must differ from so many others
  std::optional<Type> usual = {};  // the type that the words have for it
};

// Something more that one child must do.
struct Sampler::Wish {
  Child child;
  NodeId failing = no_node;
  std::span<const Aim> route = {};
  std::optional<std::string> name = {};  // of the member, once it is chosen

  void add_to(Task& task) const {
    if (failing != no_node) task.failing.push_back(failing);
    if (!route.empty()) task.route = route;
  }
};

// The decisions of one attempt at a value.
struct Sampler::Draft {
  Constraints constraints;
  std::vector<const Keyword*> broken = {};  // assertions about the value as a whole, and `contains`
  std::vector<std::string_view> absent = {};
  std::vector<Wish> wishes = {};
  std::vector<NodeId> refuted = {};  // of the failing subschemas, those that no longer depend on luck
  std::size_t ways = 0;              // about how many other decisions there were to take
  bool is_retry = false;
  bool lacks_child = false;
  std::unordered_set<std::string> names = {};  // of the object that is being built

  bool has(Op op) const {
    return std::ranges::any_of(constraints.rules(), [op](Rule rule) { return rule.keyword->op == op; });
  }
  bool breaks(Op op) const {
    return std::ranges::any_of(broken, [op](const Keyword* keyword) { return keyword->op == op; });
  }
};

Child Child::under(Rule rule, std::size_t edge) {
  const Keyword& keyword = *rule.keyword;
  switch (keyword.op) {
    case Op::properties: return {.is = Is::member, .name = keyword.edges[edge].name};
    case Op::pattern_properties: return {.is = Is::other_member, .pattern = keyword.edges[edge].pattern};
    case Op::additional_properties:
    case Op::unevaluated_properties: return {.is = Is::other_member, .unnamed_by = rule.node};
    case Op::property_names: return {.is = Is::name};
    case Op::prefix_items: return {.is = Is::item, .index = edge};
    case Op::items: return {.is = Is::item, .index = keyword.count};
    case Op::contains: return {.is = Is::item};
    case Op::unevaluated_items: return {.is = Is::item, .unnamed_by = rule.node};
    default: return {};
  }
}

Sampler::Sampler(Model& model, const Words* words) : model_(model), words_(words), scalars_(model, words) {}

std::optional<Tree> Sampler::sample(Random& random, const Request& request) {
  if (heights_.empty()) measure_heights();
  random_ = &random;
  waived_ = request.waived;
  is_plain_ = request.is_plain;
  room_ = static_cast<std::ptrdiff_t>(request.room);
  Task task{.passing = {request.schema}, .route = request.route};
  if (words_ != nullptr) {
    task.usual = words_->root_type;
    links_ = random.below(words_->reach == Reach::portable ? 4 : 24);
  }
  return make(task, nullptr);
}

// Heights tell which branches of a recursive union lead out of the recursion.
void Sampler::measure_heights() {
  constexpr int highest = 50;
  std::vector<std::uint8_t> heights(model_.graph().nodes.size());
  const auto height_of = [&](NodeId node, const Keyword& keyword) {
    int height = schema::is_union(keyword.op) ? highest : 0;
    for (const Edge& edge : keyword.edges) {
      model_.budget().spend();
      if (schema::is_union(keyword.op)) height = std::min<int>(height, heights[edge.node]);
      if (keyword.op == Op::ref || keyword.op == Op::all_of)
        height = std::max<int>(height, heights[edge.node]);
      const Keyword* fewest = keyword.op == Op::items ? model_.find(node, Op::min_items) : nullptr;
      if ((fewest != nullptr && fewest->count > 0) || keyword.op == Op::contains ||
          keyword.op == Op::prefix_items)
        height = std::max(height, 1 + heights[edge.node]);
      const Keyword* properties = keyword.op == Op::required ? model_.find(node, Op::properties) : nullptr;
      const NodeId member = properties == nullptr ? no_node : model_.property({node, properties}, edge.name);
      if (member != no_node) height = std::max(height, 1 + heights[member]);
    }
    return std::min(height, highest);
  };
  bool has_grown = true;
  for (int pass = 0; has_grown && pass < 16; ++pass) {
    has_grown = false;
    for (auto node = static_cast<NodeId>(heights.size()); node-- > 0;) {
      for (const Keyword& keyword : model_.keywords(node)) {
        const int height = height_of(node, keyword);
        has_grown = has_grown || height > heights[node];
        heights[node] = static_cast<std::uint8_t>(std::max<int>(heights[node], height));
      }
    }
  }
  heights_ = std::move(heights);
}

// The search for one value

std::optional<Tree> Sampler::make(const Task& task, const Tree* earlier) {
  if (earlier != nullptr && meets(task, parse_draft(*earlier, model_.budget()).root())) return *earlier;
  --room_;
  const Stuck here{task.passing.empty() ? no_node : task.passing[0]};
  stuck_ = here;
  if (task.depth >= std::min(deepest_value, model_.budget().limits().document_depth)) return std::nullopt;
  std::size_t ways = 0;
  for (std::size_t tries = 0; tries <= std::min<std::size_t>(2 * ways, 40); ++tries) {
    Draft draft = start(task);
    draft.is_retry = tries > 0;
    if (std::optional<Tree> value = attempt(task, draft)) return value;
    if (!draft.lacks_child) stuck_ = here;
    ways = std::max(ways, draft.ways);
  }
  return std::nullopt;
}

bool Sampler::meets(const Task& task, Value value) {
  // A waiver is for one place, so only the values on the way to it get it.
  const auto passes = [&](NodeId node) {
    return model_.passes(node, value, task.route.empty() ? nullptr : waived_);
  };
  const auto fails = [&](NodeId node) { return !model_.passes(node, value); };
  if (!std::ranges::all_of(task.passing, passes) || !std::ranges::all_of(task.failing, fails)) return false;
  return task.route.empty() || (std::ranges::all_of(task.route[0].passing, passes) &&
                                std::ranges::all_of(task.route[0].failing, fails));
}

Sampler::Draft Sampler::start(const Task& task) {
  model_.budget().spend(50);
  Draft draft{Constraints(model_, task.passing, task.route.empty() ? nullptr : waived_)};
  Constraints& constraints = draft.constraints;
  constraints.narrow(task.kinds);
  for (const NodeId node : task.failing) constraints.fail(node);
  if (task.route.empty()) return draft;

  const Aim& aim = task.route[0];
  constraints.narrow(aim.kinds);
  for (const NodeId node : aim.passing) constraints.pass(node);
  for (const NodeId node : aim.failing) constraints.fail(node);
  for (const std::string_view name : aim.present) constraints.require(name);
  if (aim.broken.keyword != nullptr) break_keyword(draft, aim.broken, aim.broken_edge);
  if (aim.next.is == Child::Is::none) return draft;
  constraints.narrow(bit(aim.next.is == Child::Is::item ? Kind::array : Kind::object));
  if (aim.next.is == Child::Is::member) constraints.require(aim.next.name);
  draft.wishes.push_back({.child = aim.next, .route = task.route.subspan(1)});
  return draft;
}

std::optional<Tree> Sampler::attempt(const Task& task, Draft& draft) {
  std::optional<Tree> value;
  for (std::size_t round = 0; round < mending_rounds; ++round) {
    choose_branches(draft);
    if (draft.constraints.kinds() == 0) break;
    if (const Keyword* list = draft.constraints.listed()) return pick_listed(task, draft, *list);
    value = build(task, draft, value ? &*value : nullptr);
    if (!value) break;
    const json::Document parsed = parse_draft(*value, model_.budget());
    if (meets(task, parsed.root())) return value;
    draft.ways += 2;
    if (!mend(draft, parsed.root(), 1 + round * round)) break;
  }
  return std::nullopt;
}

void Sampler::choose_branches(Draft& draft) {
  Constraints& constraints = draft.constraints;
  while (constraints.kinds() != 0) {
    const std::vector<Rule>& choices = constraints.choices();
    const auto is_union = [](Rule choice) { return choice.keyword->op != Op::condition; };
    const auto found = std::ranges::find_if(choices, is_union);
    if (found == choices.end()) break;
    choose_branch(draft, static_cast<std::size_t>(found - choices.begin()));
  }
  // Luck seldom makes a condition hold.
  if (!constraints.choices().empty() && has_room() && draft.refuted.empty() && random_->percent(40)) {
    constraints.choose(random_->below(constraints.choices().size()), 0);
    draft.ways += 2;
    choose_branches(draft);
  }
}

void Sampler::choose_branch(Draft& draft, std::size_t choice) {
  Constraints& constraints = draft.constraints;
  const std::span<const Edge> branches = constraints.choices()[choice].keyword->edges;
  model_.budget().spend(4 * branches.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const NodeId branch = branches[i].node;
    if (constraints.passes(branch)) return constraints.choose(choice, i);
    if (!constraints.fails(branch) && !model_.truth(branch).fails(constraints.kinds())) open.push_back(i);
  }
  if (open.empty()) return constraints.narrow(0);
  draft.ways += open.size() > 1 ? open.size() : 0;
  std::size_t picked = random_->pick(open);
  if (!has_room() && random_->percent(75)) {
    const auto height = [&](std::size_t i) { return heights_[branches[i].node]; };
    picked = std::ranges::min(random_->some(open, open.size()), {}, height);
  }
  constraints.choose(choice, picked);
}

// Turns up to `most` of the things that were left to luck, and went against the value, into constraints. Says
// whether there was any.
bool Sampler::mend(Draft& draft, Value value, std::size_t most) {
  Constraints& constraints = draft.constraints;
  const auto passes = [&](NodeId node) { return node == no_node || model_.passes(node, value); };
  std::size_t mended = 0;
  for (const NodeId node : std::vector(constraints.failing())) {
    if (mended == most || std::ranges::find(draft.refuted, node) != draft.refuted.end()) continue;
    if (!passes(node)) continue;
    refute(draft, node);
    ++mended;
  }
  for (const Rule& choice : random_->some(constraints.choices(), SIZE_MAX)) {
    if (mended == most || choice.keyword->op != Op::condition) continue;
    const NodeId test = choice.keyword->edges[0].node;
    const bool holds = passes(test);
    if (passes(choice.keyword->edges[holds ? 1 : 2].node)) continue;
    holds == random_->percent(70) ? constraints.pass(test) : constraints.fail(test);
    ++mended;
  }
  for (const Rule& rule : std::vector(constraints.rules())) {
    if (!schema::is_dependency(rule.keyword->op)) continue;
    for (const Edge& edge : rule.keyword->edges) {
      model_.budget().spend(8);
      const std::optional<Value> member = value.find(edge.name);
      const bool applies =
          member && (rule.keyword->op == Op::dependent_schemas ||
                     (member->type() == Type::string && member->string() == edge.second_name));
      if (!applies || constraints.passes(edge.node) || passes(edge.node)) continue;
      random_->percent(80) ? constraints.pass(edge.node) : draft.absent.push_back(edge.name);
      ++mended;
    }
  }
  return mended > 0;
}

// Making a subschema fail

void Sampler::refute(Draft& draft, NodeId node) {
  draft.refuted.push_back(node);
  std::vector<std::pair<const Keyword*, std::vector<std::size_t>>> ways;
  for (const Keyword& keyword : model_.keywords(node)) {
    if (model_.truth(keyword).passes(draft.constraints.kinds())) continue;
    std::vector<std::size_t> edges;
    for (std::size_t edge = 0; edge < std::max<std::size_t>(keyword.edges.size(), 1); ++edge) {
      if (can_break(draft, keyword, edge)) edges.push_back(edge);
    }
    draft.ways += edges.size();
    if (!edges.empty()) ways.emplace_back(&keyword, std::move(edges));
  }
  if (ways.empty()) return draft.constraints.narrow(0);
  const auto& [keyword, edges] = random_->pick(ways);
  break_keyword(draft, {node, keyword}, random_->pick(edges));
}

// False where the constraints plainly rule it out.
bool Sampler::can_break(const Draft& draft, const Keyword& keyword, std::size_t edge) {
  model_.budget().spend(4);
  const Constraints& constraints = draft.constraints;
  if (keyword.edges.empty()) return is_assertion(keyword.op);
  const Edge& part = keyword.edges[edge];
  switch (keyword.op) {
    case Op::required: return !constraints.is_present(part.name);
    case Op::ref:
    case Op::all_of:
      return !constraints.passes(part.node) && !model_.truth(part.node).passes(constraints.kinds());
    case Op::any_of:
    case Op::one_of: return edge < 2;
    case Op::condition: return edge > 0 && part.node != no_node;
    case Op::properties: {
      const auto is_twin = [&](NodeId node) { return model_.shape(node) == model_.shape(part.node); };
      return !model_.keywords(part.node).empty() &&
             std::ranges::none_of(constraints.for_member(part.name), is_twin);
    }
    default: return true;
  }
}

void Sampler::break_keyword(Draft& draft, Rule rule, std::size_t edge) {
  Constraints& constraints = draft.constraints;
  const Keyword& keyword = *rule.keyword;
  constraints.narrow(static_cast<Kinds>(~model_.truth(keyword).sure));
  if (schema::is_in_place(keyword.op)) return break_logic(draft, keyword, edge);
  const Child child = Child::under(rule, edge);
  if (keyword.op == Op::required) {
    draft.absent.push_back(keyword.edges[edge].name);
    for (const Edge& other : keyword.edges) {
      if (&keyword == waived_ && &other != &keyword.edges[edge]) constraints.require(other.name);
    }
  } else if (keyword.op == Op::dependent_required) {
    constraints.require(keyword.edges[edge].name);
    draft.absent.push_back(keyword.edges[edge].second_name);
  } else if (child.is == Child::Is::none || keyword.op == Op::contains) {
    draft.broken.push_back(&keyword);
  } else {
    if (child.is == Child::Is::member) constraints.require(child.name);
    draft.wishes.push_back({child, keyword.edges[edge].node});
  }
}

// For the keywords that are applied in place.
void Sampler::break_logic(Draft& draft, const Keyword& keyword, std::size_t edge) {
  Constraints& constraints = draft.constraints;
  const std::span<const Edge> edges = keyword.edges;
  if (keyword.op == Op::negation) return constraints.pass(edges[0].node);
  if (schema::is_union(keyword.op)) {
    draft.ways += 2;
    if (keyword.op == Op::any_of || edges.size() < 2 || random_->percent(50)) {
      for (const Edge& branch : edges) constraints.fail(branch.node);
      return;
    }
    for (const Edge& branch : random_->some(std::vector(edges.begin(), edges.end()), 2))
      constraints.pass(branch.node);
    return;
  }
  if (keyword.op == Op::condition)
    edge == 1 ? constraints.pass(edges[0].node) : constraints.fail(edges[0].node);
  if (schema::is_dependency(keyword.op)) constraints.require(edges[edge].name);
  constraints.fail(edges[edge].node);
}

// Building a value

std::optional<Tree> Sampler::pick_listed(const Task& task, const Draft& draft, const Keyword& list) {
  std::vector<Value> values;
  schema::each_constant(list, [&](Value value) { values.push_back(value); });
  model_.budget().spend(values.size());
  const auto suits = [&](Value value) {
    const auto holds = [&](const Keyword* broken) {
      return is_simple_assertion(broken->op) && model_.holds(*broken, value);
    };
    return (schema::kinds_equal_to(value) & draft.constraints.kinds()) != 0 &&
           std::ranges::none_of(draft.broken, holds) && meets(task, value);
  };
  const std::size_t first = values.empty() ? 0 : random_->below(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value value = values[(first + i) % values.size()];
    if (suits(value)) return Tree::of(value);
    if (!model_.minds_spelling()) continue;
    for (const std::string& text : spellings(model_, value)) {
      model_.budget().spend(100);
      if (const json::Document respelt(text); suits(respelt.root())) return Tree::of(respelt.root());
    }
  }
  return std::nullopt;
}

// Where the schema leaves the kind open, it is mostly one that the schema has something to say about.
Kind Sampler::choose_kind(const Task& task, const Draft& draft) {
  const Kinds allowed = draft.constraints.kinds();
  Kinds meant = 0;
  for (const Rule& rule : draft.constraints.rules()) {
    if (rule.keyword->op != Op::type) meant |= static_cast<Kinds>(~model_.truth(*rule.keyword).sure);
  }
  if (meant == 0 && task.usual) meant = kinds_of(*task.usual);
  if (meant == 0 && (!has_room() || allowed == json::all_kinds))
    meant = json::number_kinds | bit(Kind::string);
  const bool strays = random_->percent(draft.is_retry ? 40 : is_plain_ ? 0 : 10);
  const Kinds kinds = (allowed & meant) == 0 || strays ? allowed : allowed & meant;
  for (;;) {
    const auto kind = static_cast<Kind>(random_->below(json::kind_count));
    if ((kinds & bit(kind)) != 0) return kind;
  }
}

std::optional<Tree> Sampler::build(const Task& task, Draft& draft, const Tree* earlier) {
  const Kinds allowed = draft.constraints.kinds();
  if (earlier != nullptr && (kinds_of(earlier->type) & allowed & json::container_kinds) == 0)
    earlier = nullptr;
  const Kind kind = earlier == nullptr             ? choose_kind(task, draft)
                    : earlier->type == Type::array ? Kind::array
                                                   : Kind::object;
  const Kinds same_type = (bit(kind) & json::number_kinds) != 0 ? json::number_kinds : bit(kind);
  if ((allowed & ~same_type) != 0) draft.ways += 3;
  if (kind == Kind::array || kind == Kind::object) {
    // Dependencies apply only once the value is known to be an object, and may bring unions with them.
    draft.constraints.narrow(same_type);
    choose_branches(draft);
    if (draft.constraints.kinds() == 0) return std::nullopt;
    return kind == Kind::array ? build_array(task, draft, earlier) : build_object(task, draft, earlier);
  }
  if (kind < Kind::integer) return kind == Kind::null ? Tree() : Tree::boolean(kind == Kind::true_value);
  const ScalarRequest request{draft.constraints, draft.broken, is_plain_, task.spread};
  return kind == Kind::string ? scalars_.string(*random_, request) : scalars_.number(*random_, request);
}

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
  for (const Rule& rule : draft.constraints.rules()) {
    const Keyword& keyword = *rule.keyword;
    if (keyword.op == Op::contains)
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
    append_all(item.passing, draft.constraints.for_item(index));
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
  for (const Rule& rule : constraints.rules()) {
    if (rule.keyword->op != Op::pattern_properties) continue;
    for (const Edge& edge : rule.keyword->edges) patterns.push_back(edge.pattern);
  }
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
                        const bool is_remainder =
                            op == Op::additional_properties || op == Op::unevaluated_properties;
                        return op == Op::pattern_properties ||
                               (is_remainder && !model_.keywords(rule.keyword->edges[0].node).empty() &&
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

bool Sampler::add_member(Tree& object, const std::string& name, const Task& task, Draft& draft,
                         const Tree* earlier) {
  if (draft.names.contains(name)) return true;
  if (std::ranges::find(draft.absent, name) != draft.absent.end()) return false;
  Task member{.passing = draft.constraints.for_member(name), .depth = task.depth + 1};
  for (const Wish& wish : draft.wishes) {
    if (wish.name == name && wish.child.is != Child::Is::name) wish.add_to(member);
  }
  if (words_ != nullptr) member.usual = name == link_name ? Type::object : words_->type_of(name);
  const Tree* kept = earlier != nullptr ? earlier->find(name) : nullptr;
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
void Sampler::add_optional_member(Tree& object, const std::string& name, const Task& task, Draft& draft,
                                  const Tree* earlier) {
  const std::size_t before = object.names.size();
  bool fits = allows_name(draft, name, false) && add_member(object, name, task, draft, earlier);
  for (std::size_t added = before; fits && added < object.names.size(); ++added) {
    for (const Rule& rule : draft.constraints.rules()) {
      if (rule.keyword->op != Op::dependent_required) continue;
      for (const Edge& edge : rule.keyword->edges) {
        if (fits && edge.name == object.names[added])
          fits = add_member(object, std::string(edge.second_name), task, draft, earlier);
      }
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
  for (const std::string& name : needed) {
    if (!add_member(object, name, task, draft, earlier)) return std::nullopt;
  }
  for (const std::string& name : optional) {
    if (object.names.size() < size.max) add_optional_member(object, name, task, draft, earlier);
  }
  const std::vector<std::string_view> declared = constraints.declared();
  if (object.names.size() < size.min) {
    for (const std::string_view name : random_->some(declared, SIZE_MAX)) {
      if (object.names.size() < size.min)
        add_optional_member(object, std::string(name), task, draft, earlier);
    }
  }
  for (std::size_t misses = 0; object.names.size() < size.min && misses < 20 + object.names.size();) {
    const std::size_t before = object.names.size();
    if (const std::optional<std::string> name = other_name(draft, {}))
      add_optional_member(object, *name, task, draft, earlier);
    if (object.names.size() == before) ++misses;
  }
  draft.lacks_child = false;
  if (object.names.size() < 2) return object;
  return in_order(std::move(object), declared);
}

}  // namespace assay::authoring
