#include "authoring/words.h"

#include <algorithm>

namespace assay::authoring {
namespace {

using Texts = std::vector<std::string>;

const Texts plain_texts = {"a", "b", "c", "ab", "ba", "x-a", "x-b", "a_b", "a1", "abc", "name", "0", "items"};
const Texts odd_texts = {"", "é", "💩", "a/b", "~0", "a b", "\"", {"a\0", 2}, "2020-01-31", "10.0.0.1"};
const Texts plain_numbers = {"0",  "1",   "2",   "3",   "4",    "5",   "6",   "10",  "12",    "-1",
                             "-2", "100", "0.5", "1.5", "-2.5", "0.3", "1.0", "2.0", "19.99", "-0.0"};
// Groups of numbers that round to one double, or lie at the edge of a machine type.
const std::vector<Texts> hard_numbers = {
    {"9007199254740992", "9007199254740993", "9007199254740993.0", "9007199254740992.5"},
    {"9223372036854775807", "9223372036854775808", "9223372036854775806", "9223372036854775807.5"},
    {"-9223372036854775808", "-9223372036854775809", "-9223372036854775807", "-9223372036854775808.0"},
    {"18446744073709551615", "18446744073709551616", "1e19", "10000000000000000000"},
    {"1", "1.00000000000000000001", "0.99999999999999999999", "1.00000000000000000000"},
    {"0", "1e-400", "-1e-400", "1e400", "10e399", "-1e400"},
};

void add_new(Texts& texts, std::string text) {
  if (std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(std::move(text));
}

void add_new(std::vector<Tree>& values, Tree value) {
  const auto same = [&](const Tree& other) { return alike(value, other); };
  if (std::none_of(values.begin(), values.end(), same)) values.push_back(std::move(value));
}

// The lengths straddle those at which a name table changes how it reads a name.
void add_family(Random& random, Texts& texts, std::size_t size) {
  // These differ in their length alone, if the bytes past the end are read as zeros.
  if (random.percent(20)) {
    for (; size > 0; --size) add_new(texts, std::string("w").append(random.below(8), '\0'));
    return;
  }
  const std::size_t length =
      random.pick<std::size_t>({2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 20, 21, 28, 29, 40, 66});
  const std::string stem =
      random.percent(30)
          ? std::string(length, 'a')
          : std::string("a_rather_long_member_name_that_goes_on_beyond_what_a_word_counts_b", length);
  add_new(texts, stem);
  while (--size > 0) add_new(texts, look_alike(random, stem));
}

Texts draw_texts(Random& random) {
  Texts texts = random.some(plain_texts, 3, 5);
  if (random.percent(40)) add_new(texts, random.pick(odd_texts));
  if (random.percent(60)) add_family(random, texts, 3);
  return texts;
}

Texts draw_many_names(Random& random) {
  const std::string prefix = random.pick({"w", "a_wide_", "the_same_start_"});
  const std::string suffix = random.pick({"", "b", "_the_same_end"});
  const std::size_t style = random.below(5);
  Texts names(random.pick<std::size_t>({63, 64, 65, 66, 70, 80, 130}));
  for (std::size_t i = 0; i < names.size(); ++i) {
    // In the first two styles, little but its length tells a name from its neighbours.
    names[i] = style == 0   ? std::string(i + 1, 'w')
               : style == 1 ? std::to_string(i / 6).append(i % 6, '\0')
                            : (prefix + std::to_string(i)).append(suffix);
  }
  return names;
}

std::vector<Tree> draw_tag_values(Random& random) {
  Texts texts = random.some<std::string>({"cat", "dog", "", "1", "true", "null", "triangle"}, 2, 4);
  if (random.percent(40)) add_family(random, texts, 3);
  std::vector<Tree> values = Tree::strings(texts).children;
  if (random.percent(50)) return values;
  static const Tree others = Tree::parse(R"([0, 1, 2, 2.0, 1.5, -1, true, false, null, [], [1], {"a": 1}])");
  values.resize(random.below(3));
  for (Tree& other : random.some(others.children, 3, 5)) add_new(values, std::move(other));
  return values;
}

}  // namespace

const std::vector<std::string>& known_patterns() {
  static const Texts patterns = {"^a",   "b$",     "^x-",    "_",          "[0-9]", "^.{1,3}$",
                                 "^.+$", "^a{16}", "^(?!a)", "^(kind|b)$", ".*"};
  return patterns;
}

std::string look_alike(Random& random, std::string text) {
  if (text.empty()) return {'\0'};
  const std::size_t at = random.percent(30) ? text.size() / 2 : random.below(text.size());
  if (static_cast<unsigned char>(text[at]) >= 0x80) return text + "a";
  switch (random.below(10)) {
    case 0: return text.append(random.between(1, 6), '\0');
    case 1: return text.insert(at, random.between(1, 6), text[at]);
    case 2: return text.erase(at, 1);
    case 3: return text.replace(at, 1, "\n");
    case 4: return text.replace(at, 1, "é");
    default: return text.replace(at, 1, text[at] == 'z' ? "y" : "z");
  }
}

bool is_plain_integer(const Tree& value) {
  return value.type == Type::number && value.text.find_first_of(".eE") == std::string::npos;
}

Tree respelt(Random& random, Tree value) {
  if (is_plain_integer(value)) value.text += random.pick({".0", "e0"});
  if (value.names.size() > 1) {
    std::swap(value.names.front(), value.names.back());
    std::swap(value.children.front(), value.children.back());
  }
  for (Tree& child : value.children) {
    if (random.percent(50)) child = respelt(random, std::move(child));
  }
  return value;
}

Type any_type(Random& random) { return static_cast<Type>(random.below(6)); }

Words::Words(Random& random, Reach how_far)
    : reach(how_far), root_type(Type::object), names(draw_texts(random)), salt_(random.next()) {
  if (random.percent(35)) root_type = random.pick({Type::array, Type::array, Type::number, Type::string});
  tags = random.some<std::string>({"kind", "t", "version", "a_discriminating_member"}, 1, 3);
  tag_values = draw_tag_values(random);
  strings = draw_texts(random);
  // Checks that read a string by words must find an odd character wherever it is.
  std::string long_text(random.pick<std::size_t>({6, 10, 11, 14, 18, 18, 30}), 'a');
  const std::size_t odd_at = random.below(long_text.size());
  strings.push_back(long_text.insert(odd_at, random.pick({"é", "é", "\n"})));
  numbers = random.some(plain_numbers, 8);
  if (reach == Reach::everything && random.percent(20)) {
    numbers.resize(3);
    for (const std::string& number : random.pick(hard_numbers)) numbers.push_back(number);
  }
  many_names = draw_many_names(random);
}

Type Words::type_of(std::string_view name) const {
  std::uint64_t hash = salt_;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x9E3779B97F4A7C15;
  constexpr Type types[] = {Type::null,   Type::boolean, Type::number, Type::number, Type::number,
                            Type::string, Type::string,  Type::array,  Type::object, Type::object};
  return types[(hash >> 32) % std::size(types)];
}

Tree Words::value(Random& random, Type type, std::size_t depth) const {
  const std::size_t most_children = depth < 2 ? 3 - depth : 0;
  switch (type) {
    case Type::null: return {};
    case Type::boolean: return Tree::boolean(random.percent(50));
    case Type::number: return Tree::number(random.pick(numbers));
    case Type::string: return Tree::string(random.pick(strings));
    case Type::array: {
      Tree array = Tree::array();
      array.children.resize(random.between(0, most_children));
      for (Tree& item : array.children) item = value(random, item_type(depth), depth + 1);
      return array;
    }
    case Type::object: break;
  }
  Tree object = Tree::object();
  for (const std::string& name : random.some(names, 0, most_children)) {
    object.add(name, value(random, type_of(name), depth + 1));
  }
  return object;
}

std::vector<Tree> Words::values(Random& random, Type type, std::size_t least, std::size_t most) const {
  std::vector<Tree> drawn;
  for (std::size_t left = random.between(least, most); left > 0; --left) {
    add_new(drawn, value(random, random.percent(80) ? type : any_type(random)));
  }
  return drawn;
}

}  // namespace assay::authoring
