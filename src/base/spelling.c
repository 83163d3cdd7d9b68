#include "base/spelling.h"

#include <stdbool.h>
#include <string.h>

#include "base/checked.h"

enum { WORD_MAX = 40, SHORTEST_PREFIX = 3 };

/* Not tolower, which follows the program's locale. */
static bool alike(char a, char b)
{
    return a == b || ((a | 0x20) == (b | 0x20) && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[WORD_MAX + 1][WORD_MAX + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = min_u64(min_u64(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                cost[i][j] = min_u64(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void guess_consider(struct guess *guess, const char *candidate)
{
    size_t length = strlen(candidate);
    if (guess->length > WORD_MAX || length > WORD_MAX)
        return;
    size_t apart = distance(guess->given, guess->length, candidate, length);
    size_t shorter = min_u64(guess->length, length), longer = max_u64(guess->length, length);
    bool contained = shorter >= SHORTEST_PREFIX && apart == longer - shorter;
    if ((contained || 2 * apart <= longer) && (!guess->best || apart < guess->distance)) {
        guess->best = candidate;
        guess->distance = apart;
    }
}
