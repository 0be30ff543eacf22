#include "authoring/mutator.h"

namespace assay::authoring {

Mutator::Mutator(Random& random, const Tree& schema, Reach reach) : random_(random), reach_(reach) {
  harvest(schema);
}

void Mutator::harvest(const Tree& schema) {
  for (const std::string& name : schema.at("properties").names) names_.push_back(name);
  for (const Tree& name : schema.at("required").children) {
    if (name.type == Type::string) names_.push_back(name.text);
  }
  for (const Tree& constant : schema.at("enum").children) constants_.push_back(constant);
  for (const char* keyword : {"const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}) {
    if (const Tree* constant = schema.find(keyword)) constants_.push_back(*constant);
  }
  for (const Tree& child : schema.children) harvest(child);
}

void Mutator::mutate(Tree& document) {
  do {
    // The root is where most schemas say most.
    change(random_.percent(25) && !document.children.empty() ? document : *random_.pick(document.nodes()));
  } while (random_.percent(25));
}

void Mutator::shuffle(Tree& value) {
  for (std::size_t i = 0; i + 1 < value.names.size(); ++i) {
    const std::size_t other = random_.between(i, value.names.size() - 1);
    std::swap(value.names[i], value.names[other]);
    std::swap(value.children[i], value.children[other]);
  }
  for (Tree& child : value.children) shuffle(child);
}

Tree Mutator::any_value() {
  static const Tree values =
      Tree::parse(R"([null, true, false, 0, 1, -1, 1.5, "", "a", [], [0], {}, {"a": 0}])");
  return random_.pick(constants_.empty() || random_.percent(50) ? values.children : constants_);
}

void Mutator::change(Tree& value) {
  if (random_.percent(10)) {
    value = respelt(random_, value);
    return;
  }
  const bool container = value.type == Type::array || value.type == Type::object;
  if (value.type == Type::null || random_.percent(container ? 10 : 55)) {
    value = any_value();
    return;
  }
  switch (value.type) {
    case Type::number: change_number(value); break;
    case Type::string: value.text = look_alike(random_, value.text); break;
    case Type::array: change_array(value); break;
    case Type::object: change_object(value); break;
    default: value = Tree::boolean(value.is_false());
  }
}

void Mutator::change_number(Tree& number) {
  if (!is_plain_integer(number) || number.text.size() > 12) {
    number.text = number.text.starts_with('-') ? number.text.substr(1) : '-' + number.text;
  } else if (random_.percent(70)) {
    number.text = std::to_string(std::stoll(number.text) + random_.pick({-1, 1}));
  } else {
    number.text += reach_ == Reach::everything && random_.percent(40) ? ".00000000000000000001" : ".5";
  }
}

void Mutator::change_array(Tree& array) {
  std::vector<Tree>& items = array.children;
  if (items.empty() || random_.percent(30)) {
    const std::size_t at = random_.percent(60) ? items.size() : random_.between(0, items.size());
    items.insert(items.begin() + at, any_value());
    return;
  }
  const std::size_t index = random_.below(items.size());
  if (random_.percent(30)) return array.erase(index);
  if (random_.percent(20)) return std::swap(items[index], items.back());
  Tree twin = random_.percent(70) ? respelt(random_, items[index]) : items[index];
  if (reach_ == Reach::everything && !twin.names.empty() && random_.percent(50))
    twin.add(twin.names[0], any_value());
  items.push_back(std::move(twin));
}

void Mutator::change_object(Tree& object) {
  if (object.children.empty() || random_.percent(35)) {
    const std::string& name = random_.pick(names_);
    object[name] = any_value();
    return;
  }
  std::size_t index = random_.below(object.children.size());
  // Luck would seldom hit the one name that lies at the end of a word of flags, or just past it.
  if (const auto edge = random_.pick<std::size_t>({55, 56, 63, 64});
      edge < object.children.size() && random_.percent(50))
    index = edge;
  if (reach_ == Reach::everything && random_.percent(20)) {
    // The member gets a repeat of its name, and either of the two values may change.
    object.add(object.names[index], object.children[index]);
    if (random_.percent(70)) change(random_.percent(50) ? object.children[index] : object.children.back());
  } else if (random_.percent(55)) {
    object.erase(index);
  } else {
    const std::string name =
        random_.percent(70) ? look_alike(random_, object.names[index]) : random_.pick(names_);
    if (!object.has(name)) object.names[index] = name;
  }
}

}  // namespace assay::authoring
