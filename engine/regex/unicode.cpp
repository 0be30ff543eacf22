// The code points that a pattern names and those that a subject holds. All knowledge of Unicode is ICU's.
#include "regex/tree.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <map>
#include <mutex>
#include <new>
#include <set>
#include <string>
#include <tuple>

#include "support/platform.h"

namespace assay::regex {
namespace {

using Item = RegexTree::Item;

// The binary properties that ECMA-262 admits, but for Any, ASCII and Assigned, which ICU does not name.
constexpr std::string_view admitted_properties =
    " AHex Alpha Bidi_C Bidi_M CI Cased CWCF CWCM CWL CWKCF CWT CWU Dash DI Dep Dia Emoji EComp EMod EBase"
    " EPres ExtPict Ext Gr_Base Gr_Ext Hex IDSB IDST IDC IDS Ideo Join_C LOE Lower Math NChar Pat_Syn Pat_WS"
    " QMark Radical RI STerm SD Term UIdeo Upper VS WSpace XIDC XIDS ";

// ICU looks names up loosely, so compare with each alias that it has for what it found.
template <class Alias>
bool is_exact_alias(std::string_view name, Alias alias) {
  for (const int choice : {0, 1, 2, 3}) {
    const char* spelling = alias(static_cast<UPropertyNameChoice>(choice));
    if (spelling != nullptr && name == spelling) return true;
  }
  return false;
}

// ICU also knows ISO 15924 codes, such as Jpan and Latf, that no character has for its script.
bool is_unicode_script(UScriptCode script) {
  const icu::UnicodeString sample = uscript_getSampleUnicodeString(script);
  UErrorCode status = U_ZERO_ERROR;
  return sample.length() > 0 && uscript_getScript(sample.char32At(0), &status) == script;
}

std::optional<Item> find_value(UProperty property, const std::string& name) {
  // The values of Script_Extensions are those of Script.
  const UProperty named_by = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
  const std::int32_t value = u_getPropertyValueEnum(named_by, name.c_str());
  const auto alias = [&](auto choice) { return u_getPropertyValueName(named_by, value, choice); };
  if (value == UCHAR_INVALID_CODE || !is_exact_alias(name, alias)) return std::nullopt;
  if (named_by == UCHAR_SCRIPT && !is_unicode_script(static_cast<UScriptCode>(value))) return std::nullopt;
  return Item{.property = property, .value = value};
}

std::optional<Item> find_binary_property(const std::string& name) {
  if (name == "Any") return Item{.range = {0, last_code_point}};
  if (name == "ASCII") return Item{.range = {0, 0x7F}};
  if (name == "Assigned")
    return Item{.property = UCHAR_GENERAL_CATEGORY_MASK, .value = U_GC_CN_MASK, .negated = true};
  const UProperty property = u_getPropertyEnum(name.c_str());
  if (!is_exact_alias(name, [&](auto choice) { return u_getPropertyName(property, choice); }))
    return std::nullopt;
  const char* brief = u_getPropertyName(property, U_SHORT_PROPERTY_NAME);
  if (brief == nullptr ||
      admitted_properties.find(' ' + std::string(brief) + ' ') == std::string_view::npos) {
    return std::nullopt;
  }
  return Item{.property = property, .value = 1};
}

// ICU takes up to a millisecond to list a property's code points, so each is listed once.
Ranges code_points_with(std::int32_t property, std::int32_t value) {
  const std::lock_guard lock(fork_mutex());
  static std::map<std::pair<std::int32_t, std::int32_t>, std::vector<CodePointRange>> known;
  if (const auto found = known.find({property, value}); found != known.end()) return found->second;

  icu::UnicodeSet set;
  UErrorCode status = U_ZERO_ERROR;
  set.applyIntPropertyValue(static_cast<UProperty>(property), value, status);
  if (U_FAILURE(status)) throw std::bad_alloc();
  std::vector<CodePointRange> ranges(set.getRangeCount());
  for (std::int32_t i = 0; i < set.getRangeCount(); ++i) {
    ranges[i] = {static_cast<char32_t>(set.getRangeStart(i)), static_cast<char32_t>(set.getRangeEnd(i))};
  }
  return known[{property, value}] = std::move(ranges);
}

void sort_and_join(std::vector<CodePointRange>& ranges) {
  std::sort(ranges.begin(), ranges.end());
  std::size_t kept = 0;
  for (const CodePointRange range : ranges) {
    if (kept > 0 && range.first <= ranges[kept - 1].last + 1) {
      ranges[kept - 1].last = std::max(ranges[kept - 1].last, range.last);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

}  // namespace

std::vector<CodePointRange> complement(Ranges sorted) {
  std::vector<CodePointRange> gaps;
  gaps.reserve(sorted.size() + 1);
  char32_t next = 0;
  for (const CodePointRange& range : sorted) {
    if (range.first > next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= last_code_point) gaps.push_back({next, last_code_point});
  return gaps;
}

std::optional<Item> find_property(std::string_view expression) {
  const std::size_t equals = expression.find('=');
  if (equals == std::string_view::npos) {
    const std::string name(expression);
    const auto category = find_value(UCHAR_GENERAL_CATEGORY_MASK, name);
    return category ? category : find_binary_property(name);
  }
  const std::string_view name = expression.substr(0, equals);
  const std::string value(expression.substr(equals + 1));
  if (name == "gc" || name == "General_Category") return find_value(UCHAR_GENERAL_CATEGORY_MASK, value);
  if (name == "sc" || name == "Script") return find_value(UCHAR_SCRIPT, value);
  if (name == "scx" || name == "Script_Extensions") return find_value(UCHAR_SCRIPT_EXTENSIONS, value);
  return std::nullopt;
}

CharacterSets::CharacterSets(const RegexTree& tree) : set_of_node_(tree.nodes.size()) {
  std::map<std::u32string, Index> known;
  std::u32string key;
  for (Index index = 0; index < tree.nodes.size(); ++index) {
    const RegexNode& node = tree.nodes[index];
    if (node.kind != Kind::character) continue;
    key.assign(1, node.negated ? 1 : 0);
    for (Index i = node.items_begin; i < node.items_end; ++i) {
      const Item& item = tree.items[i];
      const bool is_range = item.property < 0;
      key += {is_range ? item.range.first : item.property, is_range ? item.range.last : item.value,
              (is_range ? 2U : 0U) + (item.negated ? 1U : 0U)};
    }
    const auto [entry, is_new] = known.try_emplace(key, sets_.size());
    if (is_new) sets_.push_back(tree.code_points(node));
    set_of_node_[index] = entry->second;
  }
}

char32_t read_multibyte(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(bytes, at, text.size(), c);
  return c;
}

char32_t read_multibyte_backward(std::string_view text, std::size_t& at) {
  // ICU's offsets have 32 bits here, so it is shown only the last four bytes.
  auto offset = static_cast<std::int32_t>(std::min<std::size_t>(at, U8_MAX_LENGTH));
  at -= offset;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + at;
  UChar32 c = 0;
  U8_PREV_OR_FFFD(bytes, 0, offset, c);
  at += offset;
  return c;
}

}  // namespace assay::regex

std::vector<assay::CodePointRange> assay::RegexTree::code_points(const RegexNode& character) const {
  std::vector<CodePointRange> ranges;
  const auto add = [&](regex::Ranges part) { ranges.insert(ranges.end(), part.begin(), part.end()); };
  std::set<std::tuple<std::int32_t, std::int32_t, bool>> properties;  // a class may repeat one many times
  for (RegexNode::Index i = character.items_begin; i < character.items_end; ++i) {
    const Item& item = items[i];
    if (item.property >= 0 && !properties.emplace(item.property, item.value, item.negated).second) continue;
    const auto part = item.property < 0 ? regex::Ranges(&item.range, 1)
                                        : regex::code_points_with(item.property, item.value);
    add(item.negated ? regex::Ranges(regex::complement(part)) : part);
  }
  regex::sort_and_join(ranges);
  if (character.negated) ranges = regex::complement(ranges);

  std::vector<CodePointRange> result;  // without the surrogates
  for (const CodePointRange& range : ranges) {
    if (range.first < 0xD800) result.push_back({range.first, std::min(range.last, U'\uD7FF')});
    if (range.last > 0xDFFF) result.push_back({std::max(range.first, U'\uE000'), range.last});
  }
  return result;
}
