// Included before every file by scripts/check-platforms. On macOS the 64-bit integers are `long long`, and so
// another type than size_t. This makes them so with glibc too, in place of its own two headers.
#pragma once

#define _BITS_STDINT_INTN_H
#define _BITS_STDINT_UINTN_H
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;

#include <stdint.h>

#undef __INT64_C
#undef __UINT64_C
#define __INT64_C(digits) digits##LL
#define __UINT64_C(digits) digits##ULL
