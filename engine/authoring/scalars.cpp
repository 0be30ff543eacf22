// Each scalar is drawn from what one or two of the assertions suggest, and is then put to all of them.
#include "authoring/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "assay/json.h"
#include "format/formats.h"
#include "support/text.h"

namespace assay::authoring {
namespace {

constexpr int scalar_rounds = 40;

#define ASSAY_DATE R"((19[7-9]|20[0-3])\d-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8]))"
#define ASSAY_TIME R"(([01]\d|2[0-3]):[0-5]\d:[0-5]\d)"
#define ASSAY_ZONE R"((\.\d{3})?(Z|[+-]0\d:[03]0))"
#define ASSAY_HOST R"(([a-z]{1,8}\.)?example\.(com|org|net))"
#define ASSAY_IPV4 R"((192\.0\.2|198\.51\.100|203\.0\.113)\.(\d|[1-9]\d|1\d\d))"
#define ASSAY_PATH R"((/[a-z]{1,8}){0,3})"

// Everyday strings of each format, encoding and media type. The hosts are those reserved for examples.
constexpr auto format_patterns = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"date", "^" ASSAY_DATE "$"},
    {"date-time", "^" ASSAY_DATE "T" ASSAY_TIME ASSAY_ZONE "$"},
    {"time", "^" ASSAY_TIME "(" ASSAY_ZONE ")?$"},
    {"duration", R"(^P([1-9]Y|[1-9]W|[1-9]\d?D(T[1-9]H)?|T[1-9]H[1-5]\dM|T[1-9]\d?S)$)"},
    {"email", "^[a-z]{1,8}(\\.[a-z]{2,6})?@" ASSAY_HOST "$"},
    {"idn-email", "^[a-zéü]{1,8}@" ASSAY_HOST "$"},
    {"hostname", "^" ASSAY_HOST "$"},
    {"host-name", "^" ASSAY_HOST "$"},
    {"idn-hostname", "^([a-zéü]{1,8}\\.)?example\\.(com|org)$"},
    {"ipv4", "^" ASSAY_IPV4 "$"},
    {"ip-address", "^" ASSAY_IPV4 "$"},
    {"ipv6", "^2001:db8(:[0-9a-f]{1,4}){0,2}::[0-9a-f]{1,4}$"},
    {"uri", "^(https?://" ASSAY_HOST ASSAY_PATH "|urn:example:[a-z]{1,8})$"},
    {"iri", "^https://" ASSAY_HOST "(/[a-zéü]{1,8}){0,3}$"},
    {"uri-reference", "^((https://" ASSAY_HOST "|\\.\\.?)" ASSAY_PATH "|#?[a-z]{1,8})$"},
    {"iri-reference", "^(https://" ASSAY_HOST "|\\.\\.?)(/[a-zéü]{1,8}){0,3}$"},
    {"uri-template", "^https://" ASSAY_HOST ASSAY_PATH "/\\{[a-z]{1,6}\\}$"},
    {"uuid", "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$"},
    {"json-pointer", "^" ASSAY_PATH "$"},
    {"relative-json-pointer", "^\\d" ASSAY_PATH "$"},
    {"regex", R"(^\^?([a-z]{1,4}|\[a-z\]\+|\\d\*){1,3}\$?$)"},
    {"color", "^#[0-9a-f]{6}$"},
    {"byte", "^([A-Za-z0-9]{4})+$"},
    {"base64", "^(([A-Za-z0-9]{4})+|e30=|W10=|MTIz)$"},  // the last three hold JSON
    {"application/json", R"(^(\{"[a-z]{1,6}":\d\}|\[\d\]|true|e30=|W10=|MTIz)$)"},
});

#undef ASSAY_DATE
#undef ASSAY_TIME
#undef ASSAY_ZONE
#undef ASSAY_HOST
#undef ASSAY_IPV4
#undef ASSAY_PATH

// Cuts or pads a text, if need be. The padding goes at the end, or else anywhere.
std::string with_length(Random& random, std::string text, Range lengths, bool pads_the_end) {
  std::size_t length = count_code_points(text);
  for (; length > lengths.max; text.pop_back()) {
    if (starts_code_point(text.back())) --length;
  }
  if (length >= lengths.min) return text;
  std::size_t at = pads_the_end ? text.size() : random.between(0, text.size());
  while (at < text.size() && !starts_code_point(text[at])) ++at;
  std::string padding(lengths.min - length, 'a');
  for (char& letter : padding) letter = static_cast<char>('a' + random.below(26));
  return text.insert(at, padding);
}

// The numbers that the assertions leave, as far as doubles tell.
class Interval {
 public:
  explicit Interval(const ScalarRequest& request)
      : is_whole_((request.constraints.kinds() & bit(Kind::real)) == 0) {
    for (const Rule& rule : request.constraints.rules()) add(*rule.keyword, true);
    for (const Keyword* keyword : request.broken) add(*keyword, false);
  }

  std::string draw(Random& random, const ScalarRequest& request, int round) const {
    if (!edges_.empty() && random.percent(request.is_plain && round < 8 ? 0 : 20))
      return random.pick(edges_).to_json();
    const double unit = choose_unit(random, request, round);
    const double least = std::ceil(low_ / unit);
    const double most = std::floor(high_ / unit);
    // Most numbers are small, or else near a bound.
    const double nearest = std::max(least, std::min(most, 0.0));
    const bool from_top =
        std::isfinite(most) && (nearest == most || (!request.is_plain && random.percent(15)));
    const std::size_t reach = request.is_plain ? 1 + round : random.pick<std::size_t>({4, 10, 100, 10'000});
    auto step = static_cast<double>(random.below(reach + 4 * request.spread));
    if (step > most - least) step = std::fmod(step, std::max(1.0, most - least + 1));
    // Among huge numbers, a step of one would get lost.
    step *= std::max(1.0, std::abs(nearest) * 1e-14);
    const bool goes_below = !from_top && nearest - step >= least && !request.is_plain && random.percent(15);
    const double value = unit * (from_top ? most - step : goes_below ? nearest - step : nearest + step) + 0.0;
    if (!std::isfinite(value)) return edges_.empty() ? "0" : random.pick(edges_).to_json();
    const bool is_huge = std::abs(value) >= 1e15;
    std::string text = is_huge ? fmt::format("{:.0f}", value) : fmt::format("{:.15g}", value);
    // Draft 4 takes 1.0 for no integer.
    if (breaks_integer_ && round > scalar_rounds / 2 && text.find_first_of(".e") == std::string::npos)
      text += ".0";
    return text;
  }

  // Many validators divide in doubles, and so refuse some true multiples.
  bool divides_in_doubles(double value) const {
    return std::ranges::all_of(divisors_, [&](double by) { return value / by == std::floor(value / by); });
  }

 private:
  void add(const Keyword& keyword, bool holds) {
    const Op op = keyword.op;
    if (op == Op::type && keyword.integers != json::Integers::not_required)
      (holds ? is_whole_ : breaks_integer_) = true;
    if (op == Op::multiple_of && holds) divisors_.push_back(keyword.value.number());
    if (!is_bound(op)) return;
    edges_.push_back(keyword.value);
    if ((op == Op::minimum || op == Op::exclusive_minimum) == holds) {
      low_ = std::max(low_, keyword.value.number());
    } else {
      high_ = std::min(high_, keyword.value.number());
    }
  }

  double choose_unit(Random& random, const ScalarRequest& request, int round) const {
    if (!divisors_.empty()) {
      if (round % 2 == 0) return random.pick(divisors_);
      double product = is_whole_ ? random.pick({1, 10, 1000}) : 1;
      for (const double divisor : divisors_) product *= divisor;
      return product;
    }
    if (is_whole_ || (request.is_plain ? round < 4 : random.percent(50))) return 1;
    const double width = high_ - low_;
    if (width > 0 && width < 2) return std::pow(10, std::floor(std::log10(width)) - random.pick({1, 2, 3}));
    return random.pick({0.5, 0.1, 0.01});
  }

  double low_ = -std::numeric_limits<double>::infinity();
  double high_ = std::numeric_limits<double>::infinity();
  bool is_whole_;
  bool breaks_integer_ = false;
  std::vector<Value> edges_;  // the bounds, as they were written
  std::vector<double> divisors_;
};

}  // namespace

Range counts_for(const Constraints& constraints, std::span<const Keyword* const> broken, Op least, Op most) {
  Range range = constraints.counts(least, most);
  for (const Keyword* keyword : broken) {
    if (keyword->op == least) range.max = std::min(range.max, keyword->count - 1);
    if (keyword->op == most) range.min = std::max({range.min, keyword->count, keyword->count + 1});
  }
  return range;
}

bool Scalars::fits(const ScalarRequest& request, const Tree& scalar) {
  model_.budget().spend(100 + scalar.text.size());
  const json::Document document(scalar.to_json(), 1);
  const auto holds = [&](const Keyword* keyword) { return model_.holds(*keyword, document.root()); };
  return std::ranges::none_of(request.broken, holds) &&
         std::ranges::all_of(request.constraints.rules(), [&](Rule rule) {
           return !is_simple_assertion(rule.keyword->op) || holds(rule.keyword);
         });
}

// One of the words, or now and then the schema's own `default` or one of its examples.
std::optional<Tree> Scalars::ready_made(Random& random, const ScalarRequest& request, Type type) {
  for (int round = 0; words_ != nullptr && round < 8; ++round) {
    if (Tree word = words_->value(random, type); fits(request, word)) return word;
  }
  if (request.is_plain || !random.percent(20)) return std::nullopt;
  std::vector<Value> values;
  for (const NodeId node : request.constraints.passing()) {
    for (const schema::Note& note : model_.graph().nodes[node].notes) {
      if (note.name == "default") values.push_back(note.value);
      if (note.name != "examples" || note.value.type() != Type::array) continue;
      for (const Value example : note.value.items()) values.push_back(example);
    }
  }
  model_.budget().spend(values.size());
  std::erase_if(values, [&](Value value) { return value.type() != type; });
  if (values.empty()) return std::nullopt;
  Tree value = Tree::of(random.pick(values));
  return fits(request, value) ? std::optional(std::move(value)) : std::nullopt;
}

std::optional<Tree> Scalars::number(Random& random, const ScalarRequest& request) {
  if (std::optional<Tree> ready = ready_made(random, request, Type::number)) return ready;
  const Interval interval(request);
  for (int round = 0; round < scalar_rounds; ++round) {
    Tree number = Tree::number(interval.draw(random, request, round));
    if (round < scalar_rounds / 2 && !interval.divides_in_doubles(number.nearest())) continue;
    if (fits(request, number)) return number;
  }
  return std::nullopt;
}

// What a string is drawn from.
struct Scalars::Sources {
  Range lengths;
  StringQuery query = {};
  std::vector<std::string_view> patterns = {};  // the schema's, and those of its formats
  std::vector<format::Check> formats = {};  // also those that only annotate: another validator may check them
};

Scalars::Sources Scalars::sources_for(const ScalarRequest& request) {
  Sources sources{counts_for(request.constraints, request.broken, Op::min_length, Op::max_length)};
  sources.query = {request.constraints.strings().matching, {}, sources.lengths.min, sources.lengths.max};
  for (const regex::Pattern* pattern : sources.query.matching) sources.patterns.push_back(pattern->source());
  for (const Keyword* keyword : request.broken) {
    if (keyword->op == Op::pattern) sources.query.missing.push_back(keyword->edges[0].pattern);
  }
  for (const NodeId node : request.constraints.passing()) {
    for (const schema::Note& note : model_.graph().nodes[node].notes) {
      const bool is_format = note.name == "format";
      if (note.value.type() != Type::string || (!is_format && !note.name.starts_with("content"))) continue;
      const std::string_view name = note.value.string();
      const auto* known = std::ranges::find(format_patterns, name, [](auto entry) { return entry.first; });
      if (known == format_patterns.end()) continue;
      sources.patterns.push_back(known->second);
      const format::Check check = format::find(name, Dialect::draft2020_12, Formats::assert);
      if (is_format && check != nullptr && request.broken.empty()) sources.formats.push_back(check);
    }
  }
  return sources;
}

std::optional<std::string> Scalars::draw_string(Random& random, const ScalarRequest& request,
                                                Sources& sources, int round) {
  const Range lengths = sources.lengths;
  if (!sources.query.missing.empty() && round % 2 == 1) {
    model_.budget().spend(2'000);
    return strings_of(random.pick(sources.query.missing)->source())
        .near_miss(random, {lengths.min, lengths.max});
  }
  if (sources.patterns.empty()) {
    std::string text = request.is_plain && round == 0 && request.spread == 0
                           ? "a"
                           : word(random, request.spread + static_cast<std::size_t>(round));
    if (round > 4 && random.percent(50)) text = look_alike(random, text + random.pick({"", " %", "\\"}));
    if (!request.is_plain && random.percent(2)) text.clear();
    const bool is_full = !request.is_plain && lengths.max <= 64 && random.percent(10);
    return with_length(random, std::move(text), {is_full ? lengths.max : lengths.min, lengths.max}, true);
  }
  // A pattern that has no string of these lengths may still have one that can be cut or padded.
  const std::string_view pattern = random.pick(sources.patterns);
  std::optional<std::string> text = match(random, pattern, lengths);
  if (!text) text = match(random, pattern);
  if (!text) std::erase(sources.patterns, pattern);
  if (!text || round < 4) return text;
  // Patterns that are not anchored can each be matched by one part of the string.
  if (sources.patterns.size() > 1 && random.percent(40)) {
    const std::string other = match(random, random.pick(sources.patterns)).value_or("");
    text = random.percent(50) ? *text + other : other + *text;
  } else if (!request.broken.empty() && random.percent(50)) {
    text =
        random.percent(70) ? look_alike(random, *text) : *text + random.pick({" ", "%", "_", "é", "A", "0"});
  }
  return with_length(random, std::move(*text), lengths, random.percent(50));
}

std::optional<Tree> Scalars::string(Random& random, const ScalarRequest& request) {
  if (std::optional<Tree> ready = ready_made(random, request, Type::string)) return ready;
  Sources sources = sources_for(request);
  if (sources.lengths.min > sources.lengths.max) return std::nullopt;
  for (int round = 0; round < scalar_rounds; ++round) {
    model_.budget().spend(std::min<std::uint64_t>(sources.lengths.min, INT64_MAX / 2));
    std::optional<std::string> text;
    // The shortest string is the plainest, and can be found where luck would never find any.
    const bool has_patterns = !sources.query.matching.empty() || !sources.query.missing.empty();
    const bool takes_shortest = round == (request.is_plain ? 1 : scalar_rounds - 1);
    if (has_patterns && (takes_shortest || (round >= scalar_rounds / 2 && round % 2 == 0))) {
      const StringAnswer& answer = model_.find_string(sources.query);
      if (answer.is_impossible) break;
      text = answer.example;
      if (text && !takes_shortest) {
        const std::uint64_t longer = count_code_points(*text) + random.between(1, 4);
        text = with_length(random, *text, {std::min(longer, sources.lengths.max)}, false);
      }
    } else {
      text = draw_string(random, request, sources, round);
    }
    const auto has_format = [&](format::Check check) { return check(*text); };
    if (!text || (round < scalar_rounds / 2 && !std::ranges::all_of(sources.formats, has_format))) continue;
    if (Tree string = Tree::string(std::move(*text)); fits(request, string)) return string;
  }
  return std::nullopt;
}

const PatternStrings& Scalars::strings_of(std::string_view pattern) {
  return patterns_.try_emplace(pattern, pattern, model_.budget().limits()).first->second;
}

std::optional<std::string> Scalars::match(Random& random, std::string_view pattern, Range lengths) {
  std::optional<std::string> text = strings_of(pattern).match(random, {lengths.min, lengths.max});
  // That call has no budget of ours, and takes longest where it fails.
  model_.budget().spend(text ? 300 + 10 * text->size() : 5'000);
  return text;
}

// Syllables, so that people can read it.
std::string Scalars::word(Random& random, std::size_t spread) {
  constexpr std::string_view consonants = "bdfgklmnprstvz";
  constexpr std::string_view vowels = "aeiou";
  std::string text;
  for (std::size_t left = random.between(1, 3) + (spread > 20 ? 2 : 0); left > 0; --left) {
    text += consonants[random.below(consonants.size())];
    text += vowels[random.below(vowels.size())];
  }
  return text;
}

}  // namespace assay::authoring
