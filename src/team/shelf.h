/* The shelf: claims that have been moved from the ledgers to borrowed space in the file.
 *
 * Across hosts every rank's ledger has every rank's claims. Shelving them keeps that memory the
 * same however many ranks write however many datasets. A run is one store's claims in row-major
 * order. */
#pragma once

#include "base/pool.h"
#include "base/table.h"
#include "team/claims.h"

/* All zeros, but for `io`, is empty. */
struct shelf {
    struct claims_io io;
    struct table runs; /* The newest of each store. */
    struct pool pool;
    struct shelf_page {
        uint64_t address;
        struct buffer records;
    } pages[4];
    size_t loads;
};

/* Appends the run for a store's claims, of which there is at least one. */
MUST_CHECK status shelf_encode(struct buffer *out, const struct claim_list *list);

/* Notes a run that is at `address` in the file. */
MUST_CHECK status shelf_add(struct shelf *shelf, struct digest store, unsigned rank,
                            uint64_t address, struct bytes run);

/* Leaves *claim as it is if the shelf has none. */
MUST_CHECK status shelf_get(struct claim *claim, struct shelf *shelf, const struct claim_key *key);

/* Adds to a list of a store's newer claims those for the other chunks. */
MUST_CHECK status shelf_list(struct claim_list *list, struct shelf *shelf, struct digest store);

/* Adds the stores that the list lacks. */
MUST_CHECK status shelf_stores(store_list *stores, const struct shelf *shelf);

void shelf_clear(struct shelf *shelf);
