// Builds trees from libyaml's events. An alias shares its anchor's node and only its size is counted, so a
// file that would expand without bound is refused before anything has expanded.
#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "cli/result.h"
#include "cli/tree.h"
#include "support/hash.h"
#include "support/text.h"

namespace assay::cli {
namespace {

constexpr std::string_view core_tag_prefix = "tag:yaml.org,2002:";

std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// A tag as people write it.
std::string short_tag(const yaml_char_t* tag) {
  const std::string_view full = yaml_text(tag);
  return full.starts_with(core_tag_prefix) ? "!!" + std::string(full.substr(core_tag_prefix.size()))
                                           : std::string(full);
}

// Removes the first document from a stream and gives its text, which is empty if it has only comments.
// The markers "---" and "..." at the start of a line hold wherever they stand (YAML 1.2, section 9.1.4), so a
// fault in one document need not hide the next.
std::string_view take_document(std::string_view& stream) {
  const std::string_view all = stream;
  bool has_text = false;
  bool started = false;  // it has more than directives
  for (bool ended = false; !stream.empty() && !ended;) {
    const std::string_view line =
        stream.substr(0, std::min(stream.find_first_of("\r\n"), stream.size() - 1) + 1);
    const std::string_view word = without_byte_order_mark(line.substr(0, line.find_first_of(" \t\r\n")));
    if (started && (word == "---" || word == "%YAML" || word == "%TAG")) break;
    stream.remove_prefix(line.size());
    ended = word == "...";
    const std::size_t first = line.find_first_not_of(" \t\r\n", ended ? word.size() : 0);
    if (first == std::string_view::npos || line[first] == '#') continue;
    has_text = true;
    started = started || line[0] != '%';
  }
  return all.substr(0, has_text ? all.size() - stream.size() : 0);
}

// libyaml follows YAML 1.1 in ending lines at U+2028 and U+2029. It is given noncharacters in their place.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> stand_ins = {
    {{"\u2028", "\uFDD0"}, {"\u2029", "\uFDD1"}}};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at))
    text.replace(at, from.size(), to);
}

class YamlEvents {
 public:
  // `text` is a part of the source, with `start` characters before it.
  YamlEvents(const CharacterIndex& source, std::string_view text, std::size_t start)
      : source_(source), text_(text), start_(start) {
    // libyaml folds this character into a space, which would change a string unseen.
    if (const std::size_t next_line = text.find("\xC2\x85"); next_line != std::string_view::npos) {
      throw Refusal(Status::malformed, R"(write the control character U+0085 as "\N", in double quotes)",
                    position_of_byte(next_line));
    }
    for (const auto& [separator, stand_in] : stand_ins) replace_all(text_, separator, stand_in);
    has_stand_ins_ = text_ != text;
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // The event lasts until the next call.
  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse();
    return event_;
  }

  // Of the current event.
  std::size_t start() const { return start_ + event_.start_mark.index; }
  std::string scalar() const {
    std::string text(reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length);
    if (!has_stand_ins_) return text;
    for (const auto& [separator, stand_in] : stand_ins) replace_all(text, stand_in, separator);
    return text;
  }

 private:
  Position position_of_byte(std::size_t offset) const {
    return source_.position_of(start_ + count_code_points(std::string_view(text_).substr(0, offset)));
  }

  [[noreturn]] void refuse() const {
    if (parser_.problem == nullptr) throw std::bad_alloc();
    std::string cause = parser_.problem;
    if (parser_.error == YAML_READER_ERROR)
      throw Refusal(Status::malformed, cause, position_of_byte(parser_.problem_offset));
    const Position position = source_.position_of(start_ + parser_.problem_mark.index);
    if (source_.text().substr(position.offset, 1) == "\t") cause = "YAML is indented with spaces, not tabs";
    if (parser_.context != nullptr) {
      cause += fmt::format(" ({} at line {})", parser_.context,
                           source_.position_of(start_ + parser_.context_mark.index).line);
    }
    const std::size_t colon = text_.rfind(":\u00A0", position.offset - position_of_byte(0).offset);
    if (colon != std::string::npos)
      cause += fmt::format("; line {} has a no-break space after a colon", position_of_byte(colon).line);
    throw Refusal(Status::malformed, cause, position);
  }

  const CharacterIndex& source_;
  std::string text_;
  std::size_t start_;
  bool has_stand_ins_ = false;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// Builds one document.
class YamlBuilder {
 public:
  // `alias_allowance` is the number of bytes that the file's aliases may still add.
  YamlBuilder(const CharacterIndex& source, std::size_t max_depth, double& alias_allowance)
      : source_(source), max_depth_(max_depth), alias_allowance_(alias_allowance) {}

  // Reads up to the end of the document. Gives no nodes if it is empty.
  Tree build(YamlEvents& events) {
    while (true) {
      const yaml_event_t& event = events.next();
      at_ = events.start();
      const auto& data = event.data;
      switch (event.type) {
        case YAML_SCALAR_EVENT:
          if (!open_.empty() || event.end_mark.index > event.start_mark.index)
            add_scalar(event, events.scalar());
          break;
        case YAML_ALIAS_EVENT: add_alias(std::string(yaml_text(data.alias.anchor))); break;
        case YAML_SEQUENCE_START_EVENT:
          open(Type::array, data.sequence_start.tag, data.sequence_start.anchor);
          break;
        case YAML_MAPPING_START_EVENT:
          open(Type::object, data.mapping_start.tag, data.mapping_start.anchor);
          break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT: close(); break;
        default: return std::move(tree_);
      }
    }
  }

 private:
  struct Collection {
    std::size_t node;
    std::unordered_set<std::string, TextHash> names = {};
    std::optional<Tree::Child> key = {};  // waiting for its value
    bool key_is_merge = false;
    std::vector<std::size_t> merged = {};
  };

  [[noreturn]] void malformed(const std::string& cause) const {
    throw Refusal(Status::malformed, cause, source_.position_of(at_));
  }

  [[noreturn]] void refuse_tag(const std::string& tag) const {
    for (const char* known : {"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map"}) {
      if (tag == known) malformed("the value does not fit its tag " + tag);
    }
    malformed(fmt::format("unknown tag {}; only the tags of YAML's core schema have JSON values", clip(tag)));
  }

  bool expects_key() const {
    return !open_.empty() && tree_.nodes[open_.back().node].type == Type::object && !open_.back().key;
  }

  std::size_t add_node(Tree::Node node, const yaml_char_t* anchor) {
    node.at = at_;
    sizes_.push_back(node.type == Type::object || node.type == Type::array ? 0 : node.text.size() + 1);
    const std::size_t index = tree_.add(std::move(node));
    if (anchor != nullptr) anchors_[std::string(yaml_text(anchor))] = index;
    return index;
  }

  Tree::Node resolve(std::string_view text, const std::string& tag, bool plain) const {
    if (tag == "!" || tag == "!!str" || (tag.empty() && !plain))
      return {Type::string, at_, std::string(text)};
    try {
      Tree::Node node = resolve_plain_scalar(text);
      const bool number = node.type == Type::number;
      const bool fits = tag.empty() || (tag == "!!null" && node.type == Type::null) ||
                        (tag == "!!bool" && node.type == Type::boolean) || (tag == "!!float" && number) ||
                        (tag == "!!int" && number && node.text.find_first_of(".eE") == std::string::npos);
      if (!fits) refuse_tag(tag);
      return node;
    } catch (const std::invalid_argument& error) {
      malformed(error.what());
    }
  }

  void add_scalar(const yaml_event_t& event, const std::string& text) {
    const auto& scalar = event.data.scalar;
    const std::string tag = short_tag(scalar.tag);
    const bool plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!expects_key()) return attach(add_node(resolve(text, tag, plain), scalar.anchor));

    const bool merge = tag == "!!merge" || (text == "<<" && plain && tag.empty());
    // A key is its text; its value matters only to check a tag or to serve an alias.
    if (!merge && (!tag.empty() || scalar.anchor != nullptr))
      add_node(resolve(text, tag, plain), scalar.anchor);
    add_key(text, merge);
  }

  void add_key(std::string name, bool merge) {
    Collection& mapping = open_.back();
    if (!merge && !mapping.names.insert(name).second) {
      malformed(fmt::format("the key {} is repeated", quote(clip(name))));
    }
    mapping.key = {0, std::move(name), at_};
    mapping.key_is_merge = merge;
  }

  void add_alias(const std::string& anchor) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      malformed(fmt::format("the alias *{} has no anchor before it", clip(anchor)));
    const std::size_t node = found->second;
    if (sizes_[node] == 0) malformed(fmt::format("the alias *{} is inside its own anchor", clip(anchor)));
    spend(sizes_[node]);
    if (!expects_key()) return attach(node);
    refuse_as_key(tree_.nodes[node].type);
    add_key(tree_.nodes[node].text, false);
  }

  void spend(std::size_t bytes) {
    alias_allowance_ -= static_cast<double>(bytes);
    if (alias_allowance_ >= 0) return;
    throw Refusal::past_limit("aliases make the file larger than the limit", "alias-growth",
                              source_.position_of(at_));
  }

  void refuse_as_key(Type type) const {
    if (type != Type::object && type != Type::array) return;
    malformed(
        "a mapping or a sequence is used as a key, and JSON's keys are strings; quote it if it is text");
  }

  void open(Type type, const yaml_char_t* full_tag, const yaml_char_t* anchor) {
    if (expects_key()) refuse_as_key(type);
    const std::string tag = short_tag(full_tag);
    if (!tag.empty() && tag != "!" && tag != (type == Type::object ? "!!map" : "!!seq")) refuse_tag(tag);
    // Not left to the validator, because libyaml takes quadratic time over deep nesting.
    if (open_.size() >= max_depth_) {
      throw Refusal::past_limit(fmt::format("it nests deeper than the limit of {} levels", max_depth_),
                                "document-depth", source_.position_of(at_));
    }
    open_.push_back({add_node({type, at_}, anchor)});
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    std::vector<Tree::Child>& children = tree_.nodes[closed.node].children;
    // The mapping's own keys win over merged ones, and earlier merges over later ones.
    for (const std::size_t source : closed.merged) {
      for (const Tree::Child& member : tree_.nodes[source].children) {
        if (closed.names.insert(member.name).second) children.push_back(member);
      }
    }
    sizes_[closed.node] = 2;
    for (const Tree::Child& child : children) sizes_[closed.node] += child.name.size() + sizes_[child.node];
    attach(closed.node);
  }

  void attach(std::size_t node) {
    if (open_.empty()) return;
    Collection& parent = open_.back();
    Tree::Child child = std::exchange(parent.key, std::nullopt).value_or(Tree::Child{});
    child.node = node;
    if (!parent.key_is_merge) return tree_.nodes[parent.node].children.push_back(std::move(child));

    at_ = child.name_at;
    const Tree::Node& value = tree_.nodes[node];
    for (const Tree::Child& source : value.type == Type::array ? value.children : std::vector{child}) {
      if (tree_.nodes[source.node].type != Type::object) {
        malformed("the merge key << takes a mapping or a sequence of mappings");
      }
      parent.merged.push_back(source.node);
    }
  }

  const CharacterIndex& source_;
  std::size_t max_depth_;
  double& alias_allowance_;
  Tree tree_;
  std::vector<std::size_t> sizes_;  // about the bytes that each node expands to; 0 while it is open
  std::unordered_map<std::string, std::size_t, TextHash> anchors_;
  std::vector<Collection> open_;
  std::size_t at_ = 0;  // where the current event starts
};

}  // namespace

void read_yaml(const CharacterIndex& source, YamlLimits limits, const std::function<void(const Tree&)>& visit,
               const Refuse& refuse) {
  constexpr std::size_t least_size = 100'000;  // so that a small file may use aliases freely
  double alias_allowance = static_cast<double>(limits.alias_growth) *
                           static_cast<double>(std::max(source.text().size(), least_size));

  bool found = false;
  std::size_t start = 0;
  for (std::string_view stream = source.text(); !stream.empty();) {
    // Files that were joined keep their byte-order marks.
    if (stream.starts_with(byte_order_mark)) ++start;
    const std::string_view before = stream = without_byte_order_mark(stream);
    const std::string_view text = take_document(stream);
    try {
      YamlEvents events(source, text, start);
      events.next();  // the start of the stream
      while (events.next().type == YAML_DOCUMENT_START_EVENT) {
        const Tree tree = YamlBuilder(source, limits.depth, alias_allowance).build(events);
        if (tree.nodes.empty()) continue;
        found = true;
        visit(tree);
      }
    } catch (const Refusal& refusal) {
      found = true;
      refuse(refusal);
    }
    start += count_code_points(before.substr(0, before.size() - stream.size()));
  }
  if (!found)
    throw Refusal(Status::malformed, "there is no YAML document; the text is empty or only comments");
}

}  // namespace assay::cli
