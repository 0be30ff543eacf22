// IP addresses, ASCII host names and e-mail addresses.
#include "format/checks.h"
#include "format/shortcuts.h"
#include "support/characters.h"

namespace assay::format {
namespace {

constexpr std::size_t longest_label = 63;
constexpr std::size_t longest_hostname = 253;

constexpr CharacterSet label_characters = letters_and_digits.with("-");
constexpr CharacterSet atom_characters = letters_and_digits.with("!#$%&'*+-/=?^_`{|}~");
constexpr CharacterSet idn_atom_characters = atom_characters.with_range(0x80, 0xFF);
constexpr CharacterSet printable = CharacterSet().with_range(' ', '~');
constexpr CharacterSet idn_printable = printable.with_range(0x80, 0xFF);

inline bool take_octet(std::string_view& text, AddressRules rules) {
  if (text.empty() || !is_digit(text[0])) return false;
  int value = text[0] - '0';
  std::size_t length = 1;
  // What follows a lone zero is left for the caller to stumble over.
  if (value != 0 || rules.leading_zeros) {
    for (; length < 3 && length < text.size() && is_digit(text[length]); ++length) {
      value = value * 10 + (text[length] - '0');
    }
  }
  text.remove_prefix(length);
  return value <= 255;
}

enum class Labels { malformed, plain, punycode };

// Reads labels of letters, digits and inner hyphens, with dots between them.
inline Labels read_labels(std::string_view text, std::size_t longest) {
  Labels found = Labels::plain;
  do {
    std::string_view label = take_all(text, label_characters);
    if (label.empty() || label.size() > longest || label.front() == '-' || label.back() == '-') {
      return Labels::malformed;
    }
    if (label.size() > 4 && label[3] == '-' && take_ignoring_case(label, "xn--")) found = Labels::punycode;
  } while (take(text, '.'));
  return text.empty() ? found : Labels::malformed;
}

// RFC 5321's Local-part, and the "@" after it.
inline bool take_local_part(std::string_view& text, const CharacterSet& atom, const CharacterSet& quotable) {
  if (take(text, '"')) {
    while (!take(text, '"')) {
      const CharacterSet& allowed = take(text, '\\') ? printable : quotable;
      if (text.empty() || !allowed.has(text[0])) return false;
      text.remove_prefix(1);
    }
  } else {
    do {
      if (take_all(text, atom).empty()) return false;
    } while (take(text, '.'));
  }
  return take(text, '@');
}

// RFC 5321's Domain or address-literal. "IPv6" is the only tag registered for a literal.
bool is_mail_domain(std::string_view text) {
  if (!take(text, '[')) return read_labels(text, SIZE_MAX) != Labels::malformed;
  if (!text.ends_with(']')) return false;
  text.remove_suffix(1);
  const AddressRules rules{.leading_zeros = true, .fewest_elided = 2};
  return take_ignoring_case(text, "ipv6:") ? is_ipv6(text, rules) : is_ipv4(text, rules);
}

}  // namespace

bool is_ipv4(std::string_view text, AddressRules rules) {
  return take_octet(text, rules) && take(text, '.') && take_octet(text, rules) && take(text, '.') &&
         take_octet(text, rules) && take(text, '.') && take_octet(text, rules) && text.empty();
}

// RFC 4291, section 2.2.
bool is_ipv6(std::string_view text, AddressRules rules) {
  int groups = 0;
  bool elided = take_ignoring_case(text, "::");
  while (!text.empty() && groups <= 8) {
    if (is_ipv4(text, rules)) {
      groups += 2;
      break;
    }
    const std::size_t length = take_all(text, hex_digits).size();
    if (length == 0 || length > 4) return false;
    ++groups;
    if (text.empty()) break;
    if (!take(text, ':') || text.empty()) return false;
    if (!elided) elided = take(text, ':');
  }
  return elided ? groups + rules.fewest_elided <= 8 : groups == 8;
}

// Leading zeros are refused, since many programs read them as octal.
bool is_ipv4(std::string_view text) { return shortcut::accepts_ipv4(text) || is_ipv4(text, {}); }
bool is_ipv6(std::string_view text) { return is_ipv6(text, {}); }

bool is_rfc1123_hostname(std::string_view text) {
  return text.size() <= longest_hostname && read_labels(text, longest_label) != Labels::malformed;
}

// From draft 7 on, a label that starts with "xn--" must encode a valid international label.
bool is_hostname(std::string_view text) {
  if (shortcut::accepts_hostname(text)) return true;
  if (text.size() > longest_hostname) return false;
  const Labels labels = read_labels(text, longest_label);
  return labels == Labels::plain || (labels == Labels::punycode && is_idna2008_name(text));
}

// The Mailbox rule of RFC 5321, section 4.1.2.
bool is_email(std::string_view text) {
  if (shortcut::accepts_email(text)) return true;
  return take_local_part(text, atom_characters, printable) && is_mail_domain(text);
}

// That rule as RFC 6531, section 3.3, extends it.
bool is_idn_email(std::string_view text) {
  if (!take_local_part(text, idn_atom_characters, idn_printable)) return false;
  return ascii.covers(text) ? is_mail_domain(text) : is_idna2008_name_once_composed(text);
}

}  // namespace assay::format
