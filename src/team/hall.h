/* Reductions through shared memory, for a team on one host. Beside being quicker than messages,
 * they show a waiting rank who has not come. */
#pragma once

#include "team/team.h"

/* Collective. Leaves team->hall NULL on every rank unless all can share memory. */
MUST_CHECK status hall_open(struct team *team);
void hall_close(struct team *team);

void hall_max(struct team *team, uint64_t words[], size_t count);

enum { POUCH_BYTES = 4088 };

/* What a rank leaves for the others to look at after the next reduction. */
struct pouch {
    bool filled;
    _Alignas(8) uint8_t bytes[POUCH_BYTES];
};

struct pouch *hall_pouch(const struct team *team, unsigned rank);

void hall_note_call(struct team *team, const char *call);

/* Lists the ranks that have not come, with their last calls. False if a lower rank is waiting too.
 */
bool hall_describe_missing(struct buffer *text, const struct team *team);
