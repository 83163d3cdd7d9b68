/* The multi driver: one address space, of which each file holds the part from its own address on.
 */
#pragma once

#include "api/driver.h"

/* Arrays by H5FD_mem_t. Only the entries of members count: the kinds that `map` leads to. */
struct multi_settings {
    H5FD_mem_t map[H5FD_MEM_NTYPES]; /* H5FD_MEM_DEFAULT leads to the kind itself. */
    unsigned relax;                  /* A file that is only read may lack members. */
    hid_t access[H5FD_MEM_NTYPES];   /* Held. */
    char *names[H5FD_MEM_NTYPES];    /* Owned patterns; may be NULL. */
    haddr_t addresses[H5FD_MEM_NTYPES];
};

static inline H5FD_mem_t multi_member(const struct multi_settings *settings, H5FD_mem_t kind)
{
    return settings->map[kind] == H5FD_MEM_DEFAULT ? kind : settings->map[kind];
}

/* Lists the members in the order in which the kinds first lead to them, and counts them. */
size_t multi_members(H5FD_mem_t out[H5FD_MEM_NTYPES], const struct multi_settings *settings);

const struct multi_settings *multi_settings_of(const struct fapl *fapl);
void *multi_settings_copy(const void *original);
herr_t multi_settings_free(void *owned);
