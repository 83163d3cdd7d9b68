/* Letters between ranks that do not know beforehand who will write to them. */
#include <limits.h>

#include "base/profile.h"
#include "team/link.h"
#include "team/wait.h"

struct buffer *mail_letter(struct mail *mail, unsigned rank)
{
    size_t low = 0, high = mail->letters.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mail->letters.items[middle].rank == rank)
            return &mail->letters.items[middle].contents;
        if (mail->letters.items[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    /* The room in `spare` lets mail_empty never fail. */
    if (VECTOR_RESERVE(&mail->letters, mail->letters.count + 1) != OK ||
        VECTOR_RESERVE(&mail->spare, mail->spare.count + mail->letters.count + 1) != OK)
        return NULL;
    struct letter *letter = &mail->letters.items[low];
    memmove(letter + 1, letter, (mail->letters.count++ - low) * sizeof *letter);
    *letter = (struct letter){.rank = rank};
    if (mail->spare.count > 0)
        letter->contents = mail->spare.items[--mail->spare.count];
    return &letter->contents;
}

void mail_empty(struct mail *mail)
{
    /* Buffers that went unused are let go, so that the memory kept follows the latest round. */
    if (mail->letters.count == 0)
        return;
    VECTOR_EACH (buffer, &mail->spare)
        buffer_free(buffer);
    mail->spare.count = 0;
    while (mail->letters.count > 0) {
        struct buffer used = mail->letters.items[--mail->letters.count].contents;
        mail->spare.items[mail->spare.count++] =
            (struct buffer){.data = used.data, .capacity = used.capacity};
    }
}

void mail_free(struct mail *mail)
{
    mail_empty(mail);
    VECTOR_EACH (buffer, &mail->spare)
        buffer_free(buffer);
    VECTOR_FREE(&mail->letters);
    VECTOR_FREE(&mail->spare);
}

size_t mail_memory(const struct mail *mail)
{
    size_t size = 0;
    VECTOR_EACH (buffer, &mail->spare)
        size += buffer->capacity;
    return size;
}

/* With nowhere to put it, the message is still taken, truncated, so that its sender can go on. */
static status take_message(struct buffer *out, MPI_Message *message, MPI_Status *about)
{
    PHASE(PHASE_EXCHANGE);
    int size;
    TRY_MPI(MPI_Get_count, about, MPI_BYTE, &size);
    if (!out || buffer_reset(out, (size_t)size) != OK) {
        (void)MPI_Mrecv(NULL, 0, MPI_BYTE, message, MPI_STATUS_IGNORE);
        return FAIL(E_MEMORY, "out of memory");
    }
    TRY_MPI(MPI_Mrecv, out->data, size, MPI_BYTE, message, MPI_STATUS_IGNORE);
    return OK;
}

static status check_sendable(size_t size)
{
    REQUIRE(size <= INT_MAX, E_LIMIT, "a message to another rank would pass 2 GiB");
    return OK;
}

static status post(MPI_Request *request, struct mail *in, struct team *team, struct letter *letter,
                   int tag)
{
    TRY(buffer_status(&letter->contents));
    if (letter->rank == team->rank) {
        struct buffer *own = mail_letter(in, team->rank);
        REQUIRE_MEMORY(own);
        struct buffer empty = *own;
        *own = letter->contents;
        letter->contents = empty;
        return OK;
    }
    TRY(check_sendable(letter->contents.size));
    TRY_MPI(MPI_Issend, letter->contents.data, (int)letter->contents.size, MPI_BYTE,
            (int)letter->rank, tag, team->link->comm, request);
    return OK;
}

/* Hoefler, Siebert and Lumsdaine's non-blocking consensus: a rank enters the barrier once its
 * letters have all been received, and takes letters until the barrier ends. */
static status collect(struct mail *in, struct failure *first, struct team *team,
                      MPI_Request sends[], size_t count, int tag)
{
    PHASE(PHASE_WAITING);
    MPI_Request barrier = MPI_REQUEST_NULL;
    size_t sent = 0;
    struct wait wait = {0};
    for (;;) {
        int arrived, done;
        MPI_Message message;
        MPI_Status about;
        TRY_MPI(MPI_Improbe, MPI_ANY_SOURCE, tag, team->link->comm, &arrived, &message, &about);
        if (arrived) {
            struct buffer *letter = mail_letter(in, (unsigned)about.MPI_SOURCE);
            (void)error_keep(first, take_message(letter, &message, &about));
            continue;
        }
        if (sent == count && barrier == MPI_REQUEST_NULL)
            TRY_MPI(MPI_Ibarrier, team->link->comm, &barrier);
        TRY_MPI(MPI_Test, sent < count ? &sends[sent] : &barrier, &done, MPI_STATUS_IGNORE);
        if (!done)
            wait_pause(&wait, team);
        else if (sent++ == count)
            return OK;
    }
}

status team_exchange(struct mail *in, struct team *team, struct mail *out)
{
    PHASE(PHASE_EXCHANGE);
    struct failure first = {0};
    int tag = TAG_EXCHANGE + (int)(team->link->exchanges++ % 2);
    mail_empty(in);
    AUTO_FREE MPI_Request *sends = calloc(out->letters.count + 1, sizeof(MPI_Request));
    if (!sends)
        (void)error_keep(&first, FAIL(E_MEMORY, "out of memory"));
    size_t count = sends ? out->letters.count : 0;
    for (size_t i = 0; i < count; i++) {
        sends[i] = MPI_REQUEST_NULL;
        (void)error_keep(&first, post(&sends[i], in, team, &out->letters.items[i], tag));
    }
    TRY(collect(in, &first, team, sends, count, tag));
    mail_empty(out);
    return error_restore(&first);
}

status team_send(struct team *team, unsigned rank, struct bytes bytes)
{
    status sendable = check_sendable(bytes.size);
    MPI_Request request;
    TRY_MPI(MPI_Isend, bytes.data, sendable == OK ? (int)bytes.size : 0, MPI_BYTE, (int)rank,
            TAG_SINGLE, team->link->comm, &request);
    TRY(link_wait(team, &request));
    return sendable;
}

status team_receive(struct buffer *out, struct team *team, unsigned rank)
{
    PHASE(PHASE_WAITING);
    for (struct wait wait = {0};; wait_pause(&wait, team)) {
        int arrived;
        MPI_Message message;
        MPI_Status about;
        TRY_MPI(MPI_Improbe, (int)rank, TAG_SINGLE, team->link->comm, &arrived, &message, &about);
        if (arrived)
            return take_message(out, &message, &about);
    }
}
