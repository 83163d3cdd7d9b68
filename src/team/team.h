/* The ranks that share files, and their collective steps. A serial program is a team of one, which
 * never calls MPI.
 *
 * Every rank must make the same steps in the same order. The rendezvous (transfer/meeting.h) is
 * what brings that about, so a rank that has failed goes on making them, with nothing to give. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

struct team {
    unsigned rank, size;
    bool one_host;    /* All ranks share memory. */
    bool use_mpiio;   /* Files go through MPI-IO. */
    unsigned threads; /* How many this rank may use. */
    uint32_t files_opened;
    bool finished; /* MPI has been finalised. */

    struct team *next;      /* In order of creation. */
    struct team_link *link; /* The communicator and the window; NULL for team_alone. */
    struct hall *hall;      /* Where a team of several on one host meets. */
    struct claims *claims;  /* Of each file that is open for writing. */
    uint64_t board_epoch;
};

struct team *team_alone(void);

/* The oldest team that was made from a communicator. */
struct team *team_first(void);

/* Sets what runs at the start of MPI_Finalize, while teams still work. */
void team_before_finalize(void (*close_files)(void));

/* Whether the process is exiting with a failure status, when waiting for others would hang. */
bool team_process_is_failing(void);

enum { TEAM_WORDS_MAX = 15 };

/* Replaces each word by its largest value on any rank. */
MUST_CHECK status team_max(struct team *team, uint64_t words[], size_t count);

/* Gives each word's sum over the lower ranks and over all. */
MUST_CHECK status team_sum(uint64_t before[], uint64_t total[], struct team *team,
                           const uint64_t words[], size_t count);

/* Fails on every rank if `mine` is a failure on any, with the message of the lowest that failed. */
MUST_CHECK status team_agree(struct team *team, status mine);

/* Replaces every rank's buffer by rank zero's. */
MUST_CHECK status team_broadcast(struct team *team, struct buffer *buffer);

/* Every rank's bytes, joined in rank order. */
MUST_CHECK status team_gather(struct buffer *out, struct team *team, struct bytes mine);

struct letter {
    unsigned rank; /* Where it goes, or where it came from. */
    struct buffer contents;
};

/* Letters in rank order, one for each rank at most. Emptying it keeps the memory for reuse. */
struct mail {
    VECTOR(struct letter) letters;
    VECTOR(struct buffer) spare;
};

/* The letter for a rank, made empty if it is new; NULL on failure. Valid until the next call. */
struct buffer *mail_letter(struct mail *mail, unsigned rank);
void mail_empty(struct mail *mail);
void mail_free(struct mail *mail);
size_t mail_memory(const struct mail *mail); /* Of one that is empty. */

/* Delivers `out`, emptying it, and replaces `in` by what arrives. The cost follows the number of
 * letters, not of ranks. A failure is this rank's alone; the others are not left waiting. */
MUST_CHECK status team_exchange(struct mail *in, struct team *team, struct mail *out);

/* One letter between two ranks. Receiving fails without leaving the sender waiting. */
MUST_CHECK status team_send(struct team *team, unsigned rank, struct bytes bytes);
MUST_CHECK status team_receive(struct buffer *out, struct team *team, unsigned rank);
