#include "authoring/pattern_strings.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace assay::authoring {
namespace {

using CodePoints = std::vector<CodePointRange>;

constexpr int drafts_for_a_match = 200;
constexpr int edits_for_a_miss = 200;
constexpr std::uint64_t longest_string = 100'000;
// For all the drafts of one string, since a pattern can ask for any number of empty rounds.
constexpr std::int64_t drafting_steps = 2'000'000;

constexpr CodePointRange plain_characters[] = {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}};
constexpr CodePointRange printable_characters[] = {{' ', '~'}};
constexpr CodePointRange any_character[] = {{0, 0xD7FF}, {0xE000, 0x10FFFF}};
// Line ends, spaces, letters and digits that ".", "$", \s, \w and \d treat differently in other dialects.
constexpr std::u32string_view disputed_characters = U"\n\r\v \u0085\u00A0\u00E9\u0663\u2028\uFEFF\U0001F600";

std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }
std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}
Lengths operator+(Lengths a, Lengths b) { return {capped_sum(a.min, b.min), capped_sum(a.max, b.max)}; }
Lengths repeated(Lengths one, std::uint64_t min, std::uint64_t max) {
  return {capped_product(one.min, min), capped_product(one.max, max)};
}

CodePoints common_code_points(std::span<const CodePointRange> a, std::span<const CodePointRange> b) {
  CodePoints common;
  while (!a.empty() && !b.empty()) {
    const CodePointRange both{std::max(a[0].first, b[0].first), std::min(a[0].last, b[0].last)};
    if (both.first <= both.last) common.push_back(both);
    auto& ended = a[0].last < b[0].last ? a : b;
    ended = ended.subspan(1);
  }
  return common;
}

char32_t pick_code_point(Random& random, const CodePoints& set) {
  CodePoints choices;
  if (random.below(8) != 0) choices = common_code_points(set, plain_characters);
  if (choices.empty()) choices = common_code_points(set, printable_characters);
  if (choices.empty()) choices = set;
  const CodePointRange range = choices[random.below(choices.size())];
  return range.first + static_cast<char32_t>(random.below(range.last - range.first + 1));
}

std::string as_utf8(const std::u32string& text) {
  const std::vector<UChar32> units(text.begin(), text.end());
  std::string bytes;
  return icu::UnicodeString::fromUTF32(units.data(), static_cast<std::int32_t>(units.size()))
      .toUTF8String(bytes);
}

// Takes out, doubles, nudges, replaces or puts in one character.
void edit_at_random(Random& random, std::u32string& text) {
  const char32_t other = random.below(4) == 0 ? disputed_characters[random.below(disputed_characters.size())]
                                              : static_cast<char32_t>(' ' + random.below(95));
  const std::size_t at = random.below(text.size() + 1);
  switch (at == text.size() ? 0 : random.below(5)) {
    case 0: text.insert(at, 1, other); break;
    case 1: text.erase(at, 1); break;
    case 2: text.insert(at, 1, text[at]); break;
    case 3: text[at] ^= 1; break;
    default: text[at] = other;
  }
}

}  // namespace

// One try at a match. The draft has a set of characters for each position, so that a lookahead can narrow the
// positions that the rest of the pattern then goes over again. Choices are steered toward the wanted lengths.
// What a draft ignores, such as \b and negative lookarounds, is left to chance and to the matcher.
class PatternStrings::Draft {
 public:
  Draft(const PatternStrings& owner, Random& random, Lengths wanted)
      : facts_(owner.facts_), tree_(owner.regex_.tree()), random_(random), wanted_(wanted) {}

  std::optional<std::u32string> write(std::int64_t& steps) {
    push({Action::enter, tree_.root()}, facts_.back().lengths);
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (--steps < 0 || !perform(task)) return std::nullopt;
    }
    // A pattern that is not anchored allows more on one side or the other.
    const std::size_t padding = wanted_.min - std::min<std::uint64_t>(wanted_.min, positions_.size());
    steps -= static_cast<std::int64_t>(padding);
    positions_.insert(one_in(2) ? positions_.begin() : positions_.end(), padding,
                      CodePoints(std::begin(printable_characters), std::end(printable_characters)));
    std::u32string text;
    for (const CodePoints& set : positions_) text += pick_code_point(random_, set);
    return text;
  }

 private:
  using Index = RegexNode::Index;
  using Kind = RegexNode::Kind;
  enum class Action : std::uint8_t { enter, next_round, close_group, rewind };
  struct Task {
    Action action;
    Index node;
    std::uint64_t value = 0;  // the rounds so far, or a position
    Lengths to_come{};        // of this task and all that wait beneath it
  };

  // False if the draft cannot be finished.
  bool perform(const Task& task) {
    switch (task.action) {
      case Action::enter: return enter(task.node);
      case Action::next_round: next_round(task.node, task.value); break;
      case Action::close_group: groups_[tree_.nodes[task.node].group] = {task.value, at_}; break;
      case Action::rewind:
        wanted_.min = std::max<std::uint64_t>(wanted_.min, positions_.size());
        at_ = task.value;
    }
    return true;
  }

  bool enter(Index index) {
    const RegexNode& node = tree_.nodes[index];
    switch (node.kind) {
      case Kind::character: return narrow(facts_[index].characters);
      case Kind::backreference: return repeat_group(node.group);
      case Kind::alternation: return choose_alternative(node);
      case Kind::repeat: next_round(index, 0); break;
      case Kind::sequence:
        for (Index i = node.last_child; i != RegexNode::none; i = tree_.nodes[i].previous) push_node(i);
        break;
      case Kind::capture:
        push({Action::close_group, index, at_}, {0, 0});
        push_node(node.first_child);
        break;
      case Kind::lookahead:
        // Some lookaheads hold more often if they are left alone.
        if (node.negated || one_in(4)) break;
        tasks_.push_back({Action::rewind, index, at_, {0, UINT64_MAX}});
        push_node(node.first_child);
        break;
      case Kind::lookbehind:
        if (!node.negated && at_ == 0) push_node(node.first_child);
        break;
      default: break;
    }
    return true;
  }

  bool narrow(const CodePoints& set) {
    if (at_ >= wanted_.max) return false;
    if (at_ == positions_.size()) positions_.emplace_back(std::begin(any_character), std::end(any_character));
    positions_[at_] = common_code_points(positions_[at_], set);
    return !positions_[at_++].empty();
  }

  bool repeat_group(Index group) {
    for (std::size_t i = groups_[group].first; i < groups_[group].second; ++i) {
      const char32_t c = pick_code_point(random_, positions_[i]);
      positions_[i] = {{c, c}};
      if (!narrow({{c, c}})) return false;
    }
    return true;
  }

  bool choose_alternative(const RegexNode& node) {
    std::vector<Index> fitting;
    for (Index i = node.first_child; i != RegexNode::none; i = tree_.nodes[i].next) {
      const Lengths whole = whole_with(facts_[i].lengths);
      if (whole.min <= wanted_.max && (whole.max >= wanted_.min || one_in(8))) fitting.push_back(i);
    }
    if (fitting.empty()) return false;
    push_node(fitting[random_.below(fitting.size())]);
    return true;
  }

  void next_round(Index index, std::uint64_t rounds) {
    const RegexNode& node = tree_.nodes[index];
    const Lengths one = facts_[node.first_child].lengths;
    // Rounds that can be empty make up any minimum.
    const std::uint64_t min = one.min == 0 ? 0 : node.min;
    if (rounds == node.max) return;
    if (rounds >= min) {
      const bool is_needed = whole_with({0, 0}).max < wanted_.min && one.max > 0;
      const bool has_room = whole_with(one).min <= wanted_.max;
      if (!has_room || (!is_needed && one_in(usual_rounds_))) return;
    }
    ++rounds;
    push({Action::next_round, index, rounds}, repeated(one, min - std::min(min, rounds), node.max - rounds));
    push_node(node.first_child);
  }

  Lengths to_come() const { return tasks_.empty() ? Lengths{0, 0} : tasks_.back().to_come; }
  // The lengths that the string can have if `next` comes next.
  Lengths whole_with(Lengths next) const { return Lengths{at_, at_} + next + to_come(); }

  void push(Task task, Lengths own) {
    task.to_come = own + to_come();
    tasks_.push_back(task);
  }
  void push_node(Index index) { push({Action::enter, index}, facts_[index].lengths); }
  bool one_in(std::uint64_t chances) { return random_.below(chances) == 0; }

  const std::vector<NodeFacts>& facts_;
  const RegexTree& tree_;
  Random& random_;
  Lengths wanted_;
  std::uint64_t usual_rounds_ = 2 + random_.below(5);
  std::vector<Task> tasks_;
  std::vector<CodePoints> positions_;
  std::size_t at_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> groups_{tree_.groups + 1};  // where each starts and ends
};

PatternStrings::PatternStrings(std::string_view pattern, const Limits& limits)
    : regex_(pattern, [&] {
        Options options;
        options.limits = limits;
        return options;
      }()) {
  for (const RegexNode& node : regex_.tree().nodes) facts_.push_back(facts_of(node));
}

PatternStrings::NodeFacts PatternStrings::facts_of(const RegexNode& node) const {
  using Kind = RegexNode::Kind;
  const RegexTree& tree = regex_.tree();
  if (node.kind == Kind::character) return {{1, 1}, tree.code_points(node)};
  if (node.kind == Kind::backreference) return {{0, UINT64_MAX}};
  if (node.kind == Kind::lookahead || node.kind == Kind::lookbehind) return {{0, 0}};
  if (node.kind == Kind::repeat) return {repeated(facts_[node.first_child].lengths, node.min, node.max)};
  const bool is_choice = node.kind == Kind::alternation;
  Lengths all{is_choice ? UINT64_MAX : 0, 0};
  for (RegexNode::Index i = node.first_child; i != RegexNode::none; i = tree.nodes[i].next) {
    const Lengths one = facts_[i].lengths;
    all = is_choice ? Lengths{std::min(all.min, one.min), std::max(all.max, one.max)} : all + one;
  }
  return {all};
}

std::optional<std::u32string> PatternStrings::find_match(Random& random, Lengths lengths) const {
  lengths.max = std::min(lengths.max, longest_string);
  if (std::max(lengths.min, facts_.back().lengths.min) > lengths.max) return std::nullopt;
  std::int64_t steps = drafting_steps;
  for (int draft = 0; draft < drafts_for_a_match && steps > 0; ++draft) {
    auto text = Draft(*this, random, lengths).write(steps);
    if (!text || text->size() > lengths.max) continue;
    const std::optional<bool> matches = regex_.matches(as_utf8(*text));
    if (!matches) break;  // a limit, which the next draft would reach as slowly
    if (*matches) return text;
  }
  return std::nullopt;
}

std::optional<std::string> PatternStrings::match(Random& random, Lengths lengths) const {
  const auto text = find_match(random, lengths);
  return text ? std::optional(as_utf8(*text)) : std::nullopt;
}

std::optional<std::string> PatternStrings::near_miss(Random& random, Lengths lengths) const {
  if (lengths.min > std::min(lengths.max, longest_string)) return std::nullopt;
  const std::u32string start = find_match(random, lengths).value_or(std::u32string(lengths.min, 'a'));
  std::u32string text;
  for (int edit = 0; edit < edits_for_a_miss; ++edit) {
    // Single edits come first. After that they pile up.
    if (edit < edits_for_a_miss / 4) text = start;
    std::u32string edited = text;
    edit_at_random(random, edited);
    if (edit == edits_for_a_miss - 1) edited.clear();
    if (edited.size() < lengths.min || edited.size() > lengths.max) continue;
    text = std::move(edited);
    const std::optional<bool> matches = regex_.matches(as_utf8(text));
    if (!matches) break;
    if (!*matches) return as_utf8(text);
  }
  return std::nullopt;
}

std::vector<std::string> PatternStrings::probes(Random& random, std::size_t count) const {
  std::set<std::string> strings;
  std::u32string longest;
  for (std::size_t i = 0; i < count; ++i) {
    auto text = find_match(random, {});
    if (!text) break;
    if (text->size() > longest.size()) longest = *text;
    strings.insert(as_utf8(*text));
    edit_at_random(random, *text);
    strings.insert(as_utf8(*text));
  }
  if (count == 0) return {};
  for (const char32_t c : disputed_characters) {
    strings.insert(as_utf8(c + longest));
    strings.insert(as_utf8(longest + c));
    strings.insert(as_utf8(std::u32string(longest).replace(random.below(longest.size() + 1), 1, 1, c)));
  }
  return {strings.begin(), strings.end()};
}

}  // namespace assay::authoring
