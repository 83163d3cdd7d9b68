#include "base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (struct digest){hash.low64, hash.high64};
}

struct digest digest_extend(struct digest prefix, const void *bytes, size_t size)
{
    struct digest suffix = digest_of(bytes, size);
    const uint64_t words[] = {prefix.low, prefix.high, suffix.low, suffix.high};
    return digest_of(words, sizeof words);
}
