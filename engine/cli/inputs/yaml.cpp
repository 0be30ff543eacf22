// Writes YAML's events as JSON, with no tree in between.
//
// An anchor names a stretch of the JSON written so far, and an alias writes that stretch again. The value of
// a merge key is written aside, and those of its members that the mapping lacks are added when it closes:
//
//   a: &a {x: 1, y: 1}          {"a":{"x":1,"y":1},
//   b: {<<: *a, x: 2}            "b":{"x":2,"y":1}}
//
// Both are paid for by the byte from one allowance, so a file that would expand without bound is soon
// refused.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "cli/inputs/conversion.h"
#include "cli/inputs/yaml_events.h"
#include "cli/inputs/yaml_scalar.h"
#include "cli/result.h"
#include "support/hash.h"
#include "support/text.h"

namespace assay::cli {
namespace {

// A value or a member that has been written.
struct Stretch {
  const Conversion* in = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;  // 0 while it is being written

  std::string_view json() const { return std::string_view(in->json).substr(begin, end - begin); }
};

// The items of an array, or the members of an object.
std::vector<Stretch> children_of(const Stretch& parent) {
  std::vector<Stretch> children;
  const std::string_view json = parent.in->json;
  std::size_t begin = parent.begin + 1;
  for (std::size_t at = begin, depth = 1; depth > 0; ++at) {
    const char c = json[at];
    if (c == '"') at = end_of_json_string(json, at) - 1;
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (depth > 1 || (depth == 1 && c != ',')) continue;
    if (at > begin) children.push_back({parent.in, begin, at});
    begin = at + 1;
  }
  return children;
}

// A tag as people write it.
std::string short_tag(std::string_view tag) {
  constexpr std::string_view prefix = "tag:yaml.org,2002:";
  return tag.starts_with(prefix) ? "!!" + std::string(tag.substr(prefix.size())) : std::string(tag);
}

bool is_core_tag(std::string_view tag) {
  return tag == "!!str" || tag == "!!int" || tag == "!!float" || tag == "!!bool" || tag == "!!null" ||
         tag == "!!seq" || tag == "!!map";
}

class YamlWriter {
 public:
  YamlWriter(std::string_view text, const ReadOptions& options)
      : text_(text), options_(options), events_(text) {
    constexpr std::size_t least_size = 100'000;  // so that a small file may use aliases freely
    allowance_ =
        static_cast<double>(options.alias_growth) * static_cast<double>(std::max(text.size(), least_size));
  }

  // The result lasts until the next call. Its JSON is empty if the document is.
  Conversion& write(const YamlDocument& document) {
    if (copy_if_long_json(document)) return document_;
    const double allowance = allowance_;
    try {
      write_events(document, false);
    } catch (const YamlEvents::UnindentedBracket&) {
      allowance_ = allowance;
      write_events(document, true);
    }
    if (!document_.marks.empty()) document_.line = document_.position_of(document_.marks[0].source).line;
    return document_;
  }

 private:
  using Kind = YamlEvent::Kind;
  static constexpr std::size_t no_anchor = SIZE_MAX;

  struct Key {
    std::uint64_t hash;
    std::uint32_t begin;  // in the JSON, quotes included
    std::uint32_t size;
  };
  struct Collection {
    bool is_mapping;
    Conversion* out;
    std::size_t begin;
    std::size_t anchor;     // in `anchored_`
    std::size_t first_key;  // in `keys_`
    bool expects_key = is_mapping;
    std::size_t merge_key = SIZE_MAX;  // its place, while its value is being read
    std::vector<Stretch> merged = {};
  };

  // A long line that starts with a bracket is mostly minified JSON, which needs no converting.
  bool copy_if_long_json(const YamlDocument& document) {
    const std::string_view text = text_.substr(document.start.offset, document.end - document.start.offset);
    if (document.longest_line < long_line || (text[0] != '[' && text[0] != '{') || !json::is_json(text))
      return false;
    document_.reset(text_, document.start, text.size());
    document_.json = text;
    return true;
  }

  void write_events(const YamlDocument& document, bool lenient) {
    document_.reset(text_, document.start, document.end - document.start.offset);
    out_ = &document_;
    open_.clear();
    keys_.clear();
    anchored_.clear();
    if (!anchors_.empty()) anchors_ = {};
    asides_.clear();
    events_.start(document, options_.depth, lenient);
    while (true) {
      const YamlEvent& event = events_.next();
      at_ = event.at;
      switch (event.kind) {
        case Kind::scalar: expects_key() ? add_key(event) : add_scalar(event); break;
        case Kind::alias: add_alias(event.text); break;
        case Kind::sequence:
        case Kind::mapping: open(event); break;
        case Kind::close: close(); break;
        case Kind::end: return;
      }
    }
  }

  [[noreturn]] void malformed(const std::string& cause) const {
    throw Refusal(Status::malformed, cause, document_.position_of(at_));
  }

  [[noreturn]] void refuse_as_key() const {
    malformed(
        "a mapping or a sequence is used as a key, and JSON's keys are strings; quote it if it is text");
  }

  void spend(std::size_t bytes) {
    allowance_ -= static_cast<double>(bytes);
    if (allowance_ >= 0) return;
    throw Refusal::past_limit("aliases make the file larger than the limit", "alias-growth",
                              document_.position_of(at_));
  }

  bool expects_key() const { return !open_.empty() && open_.back().expects_key; }
  bool is_merging() const { return !open_.empty() && open_.back().merge_key != SIZE_MAX; }

  // Writes the comma before an item or a member, if it is not the first.
  void separate(const Collection& parent) {
    if (out_->json.size() > parent.begin + 1) out_->json += ',';
  }

  // Gives the offset at which the value is to be written.
  std::size_t start_value() {
    if (is_merging()) {
      out_ = &asides_.emplace_back();
    } else if (!open_.empty() && !open_.back().is_mapping) {
      separate(open_.back());
    }
    return out_->json.size();
  }

  void finish_value(const Stretch& value) {
    if (open_.empty()) return;
    Collection& parent = open_.back();
    parent.expects_key = parent.is_mapping;
    if (is_merging()) note_merge(parent, value);
  }

  [[gnu::noinline]] void note_merge(Collection& parent, const Stretch& value) {
    out_ = parent.out;
    at_ = std::exchange(parent.merge_key, SIZE_MAX);
    spend(value.end - value.begin);
    for (const Stretch& mapping : value.json()[0] == '[' ? children_of(value) : std::vector{value}) {
      if (mapping.json()[0] != '{') malformed("the merge key << takes a mapping or a sequence of mappings");
      parent.merged.push_back(mapping);
    }
  }

  std::size_t add_anchor(std::string_view name, const Stretch& value) {
    if (name.empty()) return no_anchor;
    anchored_.push_back(value);
    return anchors_[std::string(name)] = anchored_.size() - 1;
  }

  // Checks a tag of YAML's own against the value. An application's tag is read past, and noted.
  void check_tag(const std::string& tag, bool fits) {
    if (is_core_tag(tag) && !fits) malformed("the value does not fit its tag " + tag);
    if (!is_core_tag(tag) && tag != "!")
      document_.notes.push_back({at_, Conversion::Note::Kind::tag, clip(tag)});
  }

  Type append_plain(std::string& json, std::string_view text, bool yaml_1_1) const {
    try {
      return append_plain_scalar(json, text, yaml_1_1);
    } catch (const std::invalid_argument& error) {
      malformed(error.what());
    }
  }

  bool is_yaml_1_1() const { return events_.version() == 0 ? options_.yaml_1_1 : events_.version() == 1; }

  void write_tagged_scalar(const YamlEvent& scalar, std::string& json) {
    const std::string tag = short_tag(scalar.tag);
    const bool is_text = tag == "!" || tag == "!!str" || tag == "!!binary" || tag == "!!timestamp";
    if (is_text || (!scalar.plain && !is_core_tag(tag))) {
      append_quoted(json, scalar.text);
      return check_tag(tag, true);
    }
    const std::size_t begin = json.size();
    const Type type = append_plain(json, scalar.text, is_yaml_1_1());
    const bool integer = type == Type::number && json.find_first_of(".eE", begin) == std::string::npos;
    check_tag(tag, (tag == "!!null" && type == Type::null) || (tag == "!!bool" && type == Type::boolean) ||
                       (tag == "!!float" && type == Type::number) || (tag == "!!int" && integer));
  }

  Stretch write_scalar(const YamlEvent& scalar, Conversion& out) {
    const std::size_t begin = out.json.size();
    out.mark(at_);
    if (!scalar.tag.empty()) {
      write_tagged_scalar(scalar, out.json);
    } else if (scalar.plain) {
      append_plain(out.json, scalar.text, is_yaml_1_1());
    } else {
      append_quoted(out.json, scalar.text);
    }
    const Stretch value{&out, begin, out.json.size()};
    if (!scalar.anchor.empty()) add_anchor(scalar.anchor, value);
    return value;
  }

  void add_scalar(const YamlEvent& scalar) {
    const bool untagged = scalar.plain && scalar.tag.empty();
    if (open_.empty() && untagged && scalar.text.empty() && scalar.anchor.empty())
      return;  // an empty document
    start_value();
    const Stretch value = write_scalar(scalar, *out_);
    if (untagged && events_.version() == 0 && !options_.yaml_1_1 && may_differ_in_yaml_1_1(scalar.text)) {
      std::string other;
      append_plain(other, scalar.text, true);
      if (other != value.json()) document_.notes.push_back({at_, Conversion::Note::Kind::yaml_1_1, other});
    }
    finish_value(value);
  }

  void add_key(const YamlEvent& scalar) {
    if (scalar.tag.empty() ? scalar.plain && scalar.text.starts_with('<') && scalar.text == "<<"
                           : short_tag(scalar.tag) == "!!merge") {
      open_.back().merge_key = at_;
      open_.back().expects_key = false;
      return;
    }
    // A key is its text; its value matters only to check a tag or to serve an alias.
    if (!scalar.tag.empty() || !scalar.anchor.empty()) write_scalar(scalar, asides_.emplace_back());
    write_key(scalar.text, false);
  }

  void write_key(std::string_view name, bool is_quoted) {
    separate(open_.back());
    open_.back().expects_key = false;
    std::string& json = out_->json;
    const std::size_t begin = json.size();
    out_->mark(at_);
    is_quoted ? void(json += name) : append_quoted(json, name);
    // Reading back what has just been written is slow, so a name that needs no escape is hashed where it was.
    const std::string_view written = std::string_view(json).substr(begin + 1, json.size() - begin - 2);
    const std::uint64_t hash = hash_text(written.size() == name.size() ? name : written);
    keys_.emplace_back() = {hash, static_cast<std::uint32_t>(begin),
                            static_cast<std::uint32_t>(json.size() - begin)};
    json += ':';
  }

  void add_alias(std::string_view name) {
    const auto found = anchors_.find(std::string(name));
    if (found == anchors_.end())
      malformed(fmt::format("this alias has no anchor before it: *{}", clip(name)));
    const Stretch value = anchored_[found->second];
    if (value.end == 0) malformed(fmt::format("this alias is inside its own anchor: *{}", clip(name)));
    document_.has_aliases = true;
    if (is_merging()) return finish_value(value);
    spend(value.end - value.begin);
    if (expects_key()) {
      const std::string key(value.json());
      if (key[0] == '[' || key[0] == '{') refuse_as_key();
      return write_key(key, key[0] == '"');
    }
    start_value();
    out_->repeat(*value.in, value.begin, value.end);
    finish_value(value);
  }

  void open(const YamlEvent& event) {
    if (expects_key()) refuse_as_key();
    if (open_.size() >= options_.depth) throw nests_too_deeply(options_.depth, document_.position_of(at_));
    const bool is_mapping = event.kind == Kind::mapping;
    if (!event.tag.empty()) {
      const std::string tag = short_tag(event.tag);
      check_tag(tag, tag == (is_mapping ? "!!map" : "!!seq"));
    }
    const std::size_t begin = start_value();
    out_->mark(at_);
    out_->json += is_mapping ? '{' : '[';
    open_.push_back({is_mapping, out_, begin, add_anchor(event.anchor, {out_, begin, 0}), keys_.size()});
  }

  void close() {
    const Collection& closing = open_.back();
    if (may_repeat_a_key(closing)) refuse_repeated_keys(closing);
    if (!closing.merged.empty()) merge(closing);
    keys_.resize(closing.first_key);
    out_->json += closing.is_mapping ? '}' : ']';
    const Stretch value{out_, closing.begin, out_->json.size()};
    if (closing.anchor != no_anchor) anchored_[closing.anchor] = value;
    open_.pop_back();
    finish_value(value);
  }

  std::string_view name_of(const Key& key) const {
    return std::string_view(out_->json).substr(key.begin, key.size);
  }

  // For a few keys, comparing each pair is quicker than sorting.
  bool may_repeat_a_key(const Collection& mapping) const {
    constexpr std::size_t few = 16;
    bool may_repeat = keys_.size() - mapping.first_key > few;
    for (std::size_t i = mapping.first_key; i < keys_.size() && !may_repeat; ++i) {
      for (std::size_t j = mapping.first_key; j < i; ++j) may_repeat |= keys_[i].hash == keys_[j].hash;
    }
    return may_repeat;
  }

  void refuse_repeated_keys(const Collection& mapping) {
    const auto first = keys_.begin() + static_cast<std::ptrdiff_t>(mapping.first_key);
    std::sort(first, keys_.end(), [this](const Key& a, const Key& b) {
      return a.hash != b.hash ? a.hash < b.hash
                              : std::pair(name_of(a), a.begin) < std::pair(name_of(b), b.begin);
    });
    const Key* repeat = nullptr;  // the earliest in the text
    for (std::size_t i = mapping.first_key + 1; i < keys_.size(); ++i) {
      const bool same = keys_[i - 1].hash == keys_[i].hash && name_of(keys_[i - 1]) == name_of(keys_[i]);
      if (same && (repeat == nullptr || keys_[i].begin < repeat->begin)) repeat = &keys_[i];
    }
    if (repeat == nullptr) return;
    at_ = out_->source_offset(repeat->begin);
    malformed(
        fmt::format("this key is repeated: \"{}\"", clip(name_of(*repeat).substr(1, repeat->size - 2))));
  }

  // The mapping's own keys win over merged ones, and earlier merges over later ones.
  void merge(const Collection& mapping) {
    std::unordered_set<std::string_view, KeyHash> names;
    for (std::size_t i = mapping.first_key; i < keys_.size(); ++i) names.insert(name_of(keys_[i]));
    std::vector<Stretch> added;  // only later, since writing may move the names
    for (const Stretch& source : mapping.merged) {
      for (const Stretch& member : children_of(source)) {
        const std::string_view json = member.json();
        if (names.insert(json.substr(0, end_of_json_string(json, 0))).second) added.push_back(member);
      }
    }
    for (const Stretch& member : added) {
      separate(mapping);
      out_->repeat(*member.in, member.begin, member.end);
    }
  }

  std::string_view text_;
  const ReadOptions& options_;
  YamlEvents events_;
  double allowance_;  // the bytes that aliases and merges may still add

  Conversion document_;
  std::deque<Conversion> asides_;  // values that are no part of the document where they stand
  Conversion* out_ = &document_;
  std::vector<Collection> open_;
  std::vector<Key> keys_;  // of the open mappings
  std::vector<Stretch> anchored_;
  std::unordered_map<std::string, std::size_t, KeyHash> anchors_;
  std::size_t at_ = 0;  // where the current event starts
};

}  // namespace

void read_yaml(std::string_view text, std::size_t first_line, const ReadOptions& options,
               const std::function<void(Conversion&)>& visit, const Refuse& refuse) {
  YamlWriter writer(text, options);
  YamlStream stream(text, first_line);
  bool found = false;
  for (YamlDocument document; stream.next(document);) {
    try {
      Conversion& conversion = writer.write(document);
      if (conversion.json.empty()) continue;
      visit(conversion);
    } catch (const Refusal& refusal) {
      refuse(refusal);
    }
    found = true;
  }
  if (found || first_line > 1) return;
  Conversion null;
  null.reset(text, {1, 1, 0}, 0);
  null.json = "null";
  visit(null);
}

}  // namespace assay::cli
