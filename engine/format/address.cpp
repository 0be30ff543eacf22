// IP addresses, host names and e-mail addresses. What is international in them is left to idna.cpp.
#include <bit>
#include <cstdint>

#include "format/formats.h"
#include "support/hash.h"
#include "support/platform.h"
#include "support/text.h"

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

bool is_dotted_quad(std::string_view text, AddressRules rules) {
  return take_octet(text, rules) && take(text, '.') && take_octet(text, rules) && take(text, '.') &&
         take_octet(text, rules) && take(text, '.') && take_octet(text, rules) && text.empty();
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
  return take_ignoring_case(text, "ipv6:") ? is_ipv6(text, rules) : is_dotted_quad(text, rules);
}

// Shortcuts that accept the usual IPv4 address, host name and e-mail address without reading it part by part.
//
// A grammar mispredicts a branch at the end of nearly every label or number. Here 16 characters are
// classified at once into masks, bit i for character i, and the rules become shifts:
//
//   text     1 0 . 0 . 2 5 . 7
//   digits   1 1 0 1 0 1 1 0 1      digits & digits >> 1 & digits >> 2 marks each three-digit number
//
// False means only that the grammar must decide.
namespace shortcut {

using Mask = std::uint64_t;

class Block {
 public:
  explicit Block(const char* sixteen) : bytes_(load<SixteenBytes>(sixteen)) {}

  // 8 to 15 characters, padded with zeros. Nothing past their end is read.
  explicit Block(std::string_view text) {
    const auto first = load<std::uint64_t>(text.data());
    const auto last = load<std::uint64_t>(text.data() + text.size() - 8);
    bytes_ = std::bit_cast<SixteenBytes>(TwoWords{first, last >> 8 >> 8 * (15 - text.size())});
  }

  Mask equal(signed char c) const { return bits_of(bytes_ == c); }
  // Bytes outside ASCII are above nothing.
  Mask above(signed char c) const { return bits_of(bytes_ > c); }
  Mask between(signed char low, signed char high) const { return above(low - 1) & ~above(high); }

 private:
  SixteenBytes bytes_;
};

inline Mask first_bits(std::size_t count) { return (Mask{1} << count) - 1; }
inline Mask without_lowest(Mask mask) { return mask & (mask - 1); }

// Whether the text is made of words and of single separators between them.
inline bool alternates(Mask words, Mask separators, std::size_t size) {
  return (words | separators) == first_bits(size) && (separators & ~(words << 1 & words >> 1)) == 0;
}

inline bool accepts_ipv4(std::string_view text) {
  if (text.size() < 8 || text.size() > 15) return false;
  const Block block(text);
  const Mask digits = block.between('0', '9');
  const Mask dots = block.equal('.');
  const Mask third_dot = without_lowest(without_lowest(dots));
  const Mask three_digits = digits & digits >> 1 & digits >> 2;
  const Mask above_55 = block.above('5') | (block.above('4') & block.above('5') >> 1);
  const Mask above_255 = three_digits & (block.above('2') | (block.above('1') & above_55 >> 1));
  const Mask four_digits = three_digits & digits >> 3;
  const Mask leading_zeros = block.equal('0') & ~(digits << 1) & digits >> 1;
  return alternates(digits, dots, text.size()) && third_dot != 0 &&
         (without_lowest(third_dot) | above_255 | four_digits | leading_zeros) == 0;
}

// Calls `classify` with blocks that cover the text, and their offsets. False if no mask suits the text.
template <class Classify>
inline bool for_each_block(std::string_view text, Classify classify) {
  if (text.size() < 8 || text.size() > 63) return false;
  if (text.size() < 16) {
    classify(Block(text), 0);
    return true;
  }
  const std::size_t last = text.size() - 16;
  for (std::size_t at = 0; at < last; at += 16) classify(Block(text.data() + at), at);
  classify(Block(text.data() + last), last);
  return true;
}

inline Mask word_characters(const Block& block) { return block.between('a', 'z') | block.between('0', '9'); }

// No label is too long, as the whole is not; and none is Punycode, as no hyphen is doubled.
inline bool accepts_hostname(std::string_view text) {
  Mask words = 0;
  Mask separators = 0;
  const bool classified = for_each_block(text, [&](const Block& block, std::size_t at) {
    words |= word_characters(block) << at;
    separators |= block.between('-', '.') << at;
  });
  return classified && alternates(words, separators, text.size());
}

inline bool accepts_email(std::string_view text) {
  Mask words = 0;
  Mask separators = 0;
  Mask local_only = 0;
  Mask at_sign = 0;
  const bool classified = for_each_block(text, [&](const Block& block, std::size_t at) {
    words |= word_characters(block) << at;
    separators |= block.between('-', '.') << at;
    local_only |= (block.equal('+') | block.equal('_')) << at;
    at_sign |= block.equal('@') << at;
  });
  return classified && without_lowest(at_sign) == 0 && local_only < at_sign &&
         alternates(words, separators | local_only | at_sign, text.size());
}

}  // namespace shortcut
}  // namespace

// Leading zeros are refused, since many programs read them as octal.
bool is_ipv4(std::string_view text) { return shortcut::accepts_ipv4(text) || is_dotted_quad(text, {}); }

// RFC 4291, section 2.2.
bool is_ipv6(std::string_view text, AddressRules rules) {
  int groups = 0;
  bool elided = take_ignoring_case(text, "::");
  while (!text.empty() && groups <= 8) {
    if (is_dotted_quad(text, rules)) {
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
