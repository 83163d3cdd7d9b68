/* Format specification IV.A.2.x. */
#include "format/file_space.h"

#include "base/checked.h"
#include "format/field.h"

enum { SMALLEST_PAGE = 512, LARGEST_PAGE = 1 << 30, VERSION_0_MANAGERS = 6 };

bool space_policy_is_default(const struct space_policy *policy)
{
    struct space_policy usual = SPACE_DEFAULT_POLICY;
    return policy->strategy == usual.strategy && policy->persist == usual.persist &&
           policy->threshold == usual.threshold && policy->page_size == usual.page_size;
}

struct space_record space_record_empty(uint64_t end)
{
    struct space_record record = {.end = end};
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++)
        record.managers[i] = ADDR_UNDEF;
    return record;
}

status file_space_decode(struct space_policy *policy, struct space_record *record,
                         const struct message *message, struct widths widths)
{
    static const H5F_fspace_strategy_t from_version_0[] = {
        H5F_FSPACE_STRATEGY_NTYPES, H5F_FSPACE_STRATEGY_FSM_AGGR, H5F_FSPACE_STRATEGY_FSM_AGGR,
        H5F_FSPACE_STRATEGY_AGGR, H5F_FSPACE_STRATEGY_NONE};
    *policy = SPACE_DEFAULT_POLICY;
    *record = space_record_empty(ADDR_UNDEF);
    /* A library that did not know the message has changed the file without following it. */
    if (message->flags & MESSAGE_WAS_UNKNOWN)
        return OK;
    struct cursor c = cursor_over(message->body.data, message->body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t strategy = cursor_u8(&c);
    REQUIRE(version <= 1, E_UNSUPPORTED, "file space info message version %u", version);
    policy->persist = version == 0 ? strategy == H5F_FILE_SPACE_ALL_PERSIST : cursor_u8(&c) != 0;
    policy->strategy =
        version == 0 && strategy < COUNT_OF(from_version_0) ? from_version_0[strategy] : strategy;
    policy->threshold = cursor_uint(&c, widths.length);
    if (version == 1) {
        policy->page_size = cursor_uint(&c, widths.length);
        cursor_take(&c, 2);
        record->end = cursor_addr(&c, widths.offset);
    }
    size_t count = version == 0 ? VERSION_0_MANAGERS : FILE_SPACE_MANAGERS;
    for (size_t i = 0; policy->persist && i < count; i++)
        record->managers[i] = cursor_addr(&c, widths.offset);
    REQUIRE(!c.overrun && policy->strategy < H5F_FSPACE_STRATEGY_NTYPES &&
                (policy->strategy != H5F_FSPACE_STRATEGY_PAGE ||
                 (policy->page_size >= SMALLEST_PAGE && policy->page_size <= LARGEST_PAGE)),
            E_CORRUPT, "file space info message is damaged");
    return OK;
}

status file_space_store(struct header *extension, const struct space_policy *policy,
                        const struct space_record *record, struct widths widths)
{
    REQUIRE(field_holds(policy->threshold | policy->page_size, widths.length), E_LIMIT,
            "the file space page size or threshold is too large for %u-byte lengths",
            widths.length);
    uint8_t body[(4 + FILE_SPACE_MANAGERS) * sizeof(uint64_t)] = {1, (uint8_t)policy->strategy,
                                                                  policy->persist};
    uint8_t *at = field_put(body + 3, policy->threshold, widths.length);
    at = field_put(field_put(at, policy->page_size, widths.length), 0, 2);
    at = field_put(at, policy->persist ? record->end : ADDR_UNDEF, widths.offset);
    for (size_t i = 0; policy->persist && i < FILE_SPACE_MANAGERS; i++)
        at = field_put(at, record->managers[i], widths.offset);
    return header_set(extension,
                      (struct message){.type = MESSAGE_FILE_SPACE,
                                       .flags = MESSAGE_UNSHAREABLE | MESSAGE_MARK_IF_UNKNOWN,
                                       .body = {body, (size_t)(at - body)}});
}
