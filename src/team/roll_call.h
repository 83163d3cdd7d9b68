/* Finding out, across hosts, which ranks a long wait is for. A waiting rank tells a few clerks that
 * it is there, and the first clerk that is waiting too speaks for all. */
#pragma once

#include "team/team.h"

/* Call now and then once a wait has grown long. */
void roll_call_answer(struct team *team);

/* As hall_describe_missing. The text stays empty if no clerk is there to know. */
bool roll_call_describe_missing(struct buffer *text, const struct team *team);

/* Collective: takes the notes that are still on their way. */
MUST_CHECK status roll_call_end(struct team *team);
