// International domain names: IDNA2008, RFC 5890 to 5893.
//
// ICU implements UTS 46, which has IDNA2008's rules for Punycode, lengths, context and direction, but is more
// lenient in two ways. It maps characters ("É" to "é") that IDNA2008 forbids, so a label must come back
// unchanged; and it admits symbols and punctuation, so RFC 5892's remaining rules are applied here.
#include <atomic>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>

#include <unicode/bytestream.h>
#include <unicode/idna.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "format/formats.h"
#include "support/platform.h"
#include "support/text.h"

namespace assay::format {
namespace {

// No longer text fits in 253 bytes once encoded, even if it has yet to be composed.
constexpr std::size_t longest_idn_text = 253 * 16;

void require_success(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

struct IcuServices {
  const icu::IDNA* uts46;
  const icu::Normalizer2* nfc;
};

// A static with an initialiser would hold a lock that a fork does not wait for.
const IcuServices& services() {
  static constinit IcuServices made{};
  static constinit std::atomic<bool> is_made = false;
  if (is_made.load(std::memory_order_acquire)) return made;
  const std::lock_guard lock(fork_mutex());
  if (is_made) return made;
  UErrorCode status = U_ZERO_ERROR;
  made.nfc = icu::Normalizer2::getNFCInstance(status);
  made.uts46 = icu::IDNA::createUTS46Instance(UIDNA_USE_STD3_RULES | UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ |
                                                  UIDNA_CHECK_CONTEXTO | UIDNA_NONTRANSITIONAL_TO_ASCII |
                                                  UIDNA_NONTRANSITIONAL_TO_UNICODE,
                                              status);
  require_success(status);
  is_made = true;
  return made;
}

// Empty if UTS 46 refuses the name.
std::string convert_name(std::string_view name, decltype(&icu::IDNA::nameToASCII_UTF8) conversion) {
  std::string converted;
  icu::StringByteSink sink(&converted);
  icu::IDNAInfo info;
  UErrorCode status = U_ZERO_ERROR;
  (services().uts46->*conversion)(name, sink, info, status);
  // Other failures are about the name, such as a label too long for Punycode.
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  // ICU looks for the reserved hyphens by UTF-16 unit, and in ASCII labels too, which RFC 1123 allows.
  const bool refused = U_FAILURE(status) || (info.getErrors() & ~UIDNA_ERROR_HYPHEN_3_4) != 0;
  return refused ? std::string() : converted;
}

// RFC 5892, section 3, for a character that UTS 46 accepts where it stands.
bool is_permitted(int c) {
  // The hyphen, the joiners, and the exceptions of section 2.6.
  constexpr std::u32string_view permitted =
      U"-\u200C\u200D\u06FD\u06FE\u0F0B\u3007\u00B7\u0375\u05F3\u05F4\u30FB";
  constexpr std::u32string_view forbidden = U"\u0640\u07FA\u302E\u302F\u3031\u3032\u3033\u3034\u3035\u303B";
  if (permitted.find(c) != permitted.npos) return true;
  if (forbidden.find(c) != forbidden.npos) return false;

  const UBlockCode block = ublock_getCode(c);
  if (block == UBLOCK_COMBINING_MARKS_FOR_SYMBOLS || block == UBLOCK_MUSICAL_SYMBOLS ||
      block == UBLOCK_ANCIENT_GREEK_MUSICAL_NOTATION) {
    return false;
  }
  const int syllable = u_getIntPropertyValue(c, UCHAR_HANGUL_SYLLABLE_TYPE);
  if (syllable == U_HST_LEADING_JAMO || syllable == U_HST_VOWEL_JAMO || syllable == U_HST_TRAILING_JAMO) {
    return false;
  }
  constexpr auto letter_digits =
      U_GC_LL_MASK | U_GC_LU_MASK | U_GC_LO_MASK | U_GC_LM_MASK | U_GC_ND_MASK | U_GC_MN_MASK | U_GC_MC_MASK;
  return (U_GET_GC_MASK(c) & letter_digits) != 0;
}

bool is_u_label(std::string_view label) {
  for (int position = 1; !label.empty(); ++position) {
    if (position == 3 && label.starts_with("--")) return false;
    if (!is_permitted(take_code_point(label))) return false;
  }
  return true;
}

}  // namespace

bool is_idna2008_name(std::string_view text) {
  if (text.size() > longest_idn_text || text.ends_with('.')) return false;
  if (convert_name(text, &icu::IDNA::nameToASCII_UTF8).empty()) return false;
  const std::string unicode = convert_name(text, &icu::IDNA::nameToUnicodeUTF8);
  std::string_view decoded = unicode;
  while (!text.empty()) {
    const std::string_view written = take_until(text, '.');
    const std::string_view label = take_until(decoded, '.');
    if (!ascii.covers(written) && written != label) return false;
    if (!ascii.covers(label) && !is_u_label(label)) return false;
  }
  return true;
}

// Mail software normalises a domain before it looks it up (RFC 5891, section 5.2).
bool is_idna2008_name_once_composed(std::string_view text) {
  if (text.size() > longest_idn_text) return false;
  UErrorCode status = U_ZERO_ERROR;
  std::string composed;
  icu::StringByteSink sink(&composed);
  services().nfc->normalizeUTF8(0, text, sink, nullptr, status);
  require_success(status);
  return is_idna2008_name(composed);
}

bool is_idn_hostname(std::string_view text) {
  if (ascii.covers(text)) return is_hostname(text);
  if (text.size() > longest_idn_text) return false;
  // RFC 3490, section 3.1: three more full stops separate labels.
  std::string name;
  while (!text.empty()) {
    const std::string_view from = text;
    const int c = take_code_point(text);
    name += c == 0x3002 || c == 0xFF0E || c == 0xFF61 ? "." : from.substr(0, from.size() - text.size());
  }
  return is_idna2008_name(name);
}

}  // namespace assay::format
