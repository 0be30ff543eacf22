#include "cli/scan/glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

namespace assay::cli {
namespace {

constexpr std::string_view glob_signs = "*?[]()\\";

// A name matches `a!(b|c)d` if it matches `a*d`, and neither `abd` nor `acd`. Only glibc's fnmatch knows that
// form.
bool name_matches(const std::string& pattern, const std::string& name) {
  const auto matches = [&](const std::string& text) { return fnmatch(text.c_str(), name.c_str(), 0) == 0; };
  const std::size_t open = pattern.find("!(");
  const std::size_t close = pattern.find(')', open);
  if (close == std::string::npos) return matches(pattern);
  const auto matches_with = [&](std::string_view part) {
    return matches(std::string(pattern).replace(open, close + 1 - open, part));
  };
  if (!matches_with("*")) return false;
  for (std::size_t start = open + 2; start <= close;) {
    const std::size_t end = std::min(pattern.find('|', start), close);
    if (matches_with(std::string_view(pattern).substr(start, end - start))) return false;
    start = end + 1;
  }
  return true;
}

// The innermost braces go first: "{a,b{c,d}}" gives "{a,bc}" and "{a,bd}".
void expand_braces(const std::string& pattern, std::vector<std::string>& patterns) {
  constexpr std::size_t most = 1'000;
  const std::size_t close = pattern.find('}');
  const std::size_t open = close == std::string::npos ? close : pattern.rfind('{', close);
  if (open == std::string::npos) return patterns.push_back(pattern);
  if (patterns.size() > most || pattern.size() > most) {
    throw std::invalid_argument("a pattern has too many alternatives: " + pattern.substr(0, 60));
  }
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = std::min(pattern.find(',', start), close);
    expand_braces(std::string(pattern).replace(open, close + 1 - open, pattern, start, end - start),
                  patterns);
    start = end + 1;
  }
}

std::vector<std::string> alternatives(std::string_view pattern) {
  std::vector<std::string> patterns;
  expand_braces(std::string(pattern.substr(pattern.starts_with('!') ? 1 : 0)), patterns);
  return patterns;
}

std::string escape_glob(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (glob_signs.find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace

PathNames split_path(std::string_view path) {
  PathNames names;
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    if (!name.empty() && name != ".") names.emplace_back(name);
    path.remove_prefix(std::min(name.size() + 1, path.size()));
  }
  if (names.empty()) return names;
  std::string& last = names.back();
  for (std::size_t at = last.rfind('.'); at < last.size(); ++at) {
    last[at] = static_cast<char>(std::tolower(static_cast<unsigned char>(last[at])));
  }
  return names;
}

NamePattern::NamePattern(std::string text)
    : text_(std::move(text)), ending_start_(text_.find_last_of(glob_signs) + 1) {}

// Most patterns are a whole name or like "*.yaml", and need no fnmatch.
bool NamePattern::matches(const std::string& name) const {
  if (is_plain()) return name == text_;
  if (!name.ends_with(ending())) return false;
  return (ending_start_ == 1 && text_[0] == '*') || name_matches(text_, name);
}

Glob::Glob(std::string_view written, std::string_view path)
    : written(written), negated(written.starts_with('!')) {
  for (std::string& name : split_path(path)) names.emplace_back(std::move(name));
}

// From the file's name backwards, since that rules most patterns out. On a mismatch, the nearest `**` takes
// one more folder.
bool Glob::matches(const PathNames& path) const {
  auto pattern = names.rbegin();
  auto resume_pattern = names.rbegin();
  auto resume_name = path.rend();
  for (auto name = path.rbegin(); name != path.rend();) {
    if (pattern != names.rend() && pattern->is_any_folders()) {
      resume_pattern = ++pattern;
      resume_name = name;
    } else if (pattern != names.rend() && pattern->matches(*name)) {
      ++pattern;
      ++name;
    } else if (resume_name != path.rend()) {
      pattern = resume_pattern;
      name = ++resume_name;
    } else {
      return false;
    }
  }
  return std::all_of(pattern, names.rend(), [](const NamePattern& rest) { return rest.is_any_folders(); });
}

void Globs::add_anywhere(std::string_view pattern) {
  for (const std::string& text : alternatives(pattern)) {
    globs_.emplace_back(pattern, text.starts_with("**/") ? text : "**/" + text);
  }
}

void Globs::add_below(const Path& folder, std::string_view pattern) {
  for (const std::string& text : alternatives(pattern)) {
    const bool is_anchored = text.find('/') < text.size() - 1;
    const Path whole = escape_glob(folder.native()).append(is_anchored ? "/" : "/**/").append(text);
    const std::string normal = whole.lexically_normal();
    globs_.emplace_back(pattern, normal + "/**");
    globs_.emplace_back(pattern, normal);
  }
}

const Glob* Globs::match(const PathNames& path) const {
  const auto last =
      std::find_if(globs_.rbegin(), globs_.rend(), [&](const Glob& glob) { return glob.matches(path); });
  return last == globs_.rend() || last->negated ? nullptr : &*last;
}

}  // namespace assay::cli
