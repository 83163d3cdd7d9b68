#include "team/shelf.h"

#include "base/checked.h"
#include "base/pool.h"

enum { PAGE_RECORDS = 256 };

/* Followed by its coordinates. */
struct record {
    uint64_t address, size;
    uint32_t mask, version;
    uint64_t coords[];
};

struct run {
    struct digest store; /* First, for digest_matches. */
    struct run *older;
    uint64_t address, count;
    unsigned rank;
    uint64_t bounds[]; /* The first record's coordinates, then the last's. */
};

static size_t record_size(unsigned rank)
{
    return sizeof(struct record) + rank * sizeof(uint64_t);
}

static const struct record *record_at(const uint8_t *records, size_t index, unsigned rank)
{
    return (const void *)(records + index * record_size(rank));
}

static int compare_coords(const uint64_t a[], const uint64_t b[], unsigned rank)
{
    for (unsigned d = 0; d < rank; d++)
        if (a[d] != b[d])
            return compare_u64(a[d], b[d]);
    return 0;
}

/* Of two for one chunk, the newer comes first. */
static int compare_records(const void *first, const void *second, void *rank)
{
    const struct record *a = first, *b = second;
    int order = compare_coords(a->coords, b->coords, *(const unsigned *)rank);
    return order != 0 ? order : compare_u64(b->version, a->version);
}

static struct claim claim_of(const struct record *record)
{
    return (struct claim){.address = record->address,
                          .size = record->size,
                          .mask = record->mask,
                          .version = record->version};
}

static void put_records(struct buffer *out, const struct claim_list *list, unsigned rank)
{
    for (size_t i = 0; i < list->claims.count; i++) {
        const struct claim *claim = &list->claims.items[i];
        struct record record = {claim->address, claim->size, claim->mask, claim->version};
        buffer_put(out, &record, sizeof record);
        buffer_put(out, list->coords.items + i * rank, rank * sizeof(uint64_t));
    }
}

status shelf_encode(struct buffer *out, const struct claim_list *list)
{
    unsigned rank = (unsigned)(list->coords.count / list->claims.count);
    size_t start = out->size;
    put_records(out, list, rank);
    TRY(buffer_status(out));
    qsort_r(out->data + start, list->claims.count, record_size(rank), compare_records, &rank);
    return OK;
}

static struct run *newest_run(const struct shelf *shelf, struct digest store)
{
    return table_find(&shelf->runs, hash_u64(store.low), digest_matches, &store);
}

status shelf_add(struct shelf *shelf, struct digest store, unsigned rank, uint64_t address,
                 struct bytes records)
{
    size_t coords_size = rank * sizeof(uint64_t), count = records.size / record_size(rank);
    struct run *run = pool_alloc(&shelf->pool, sizeof *run + 2 * coords_size);
    REQUIRE_MEMORY(run);
    *run = (struct run){store, newest_run(shelf, store), address, count, rank};
    memcpy(run->bounds, record_at(records.data, 0, rank)->coords, coords_size);
    memcpy(run->bounds + rank, record_at(records.data, count - 1, rank)->coords, coords_size);
    TRY(table_add(&shelf->runs, hash_u64(store.low), run));
    if (run->older)
        table_remove(&shelf->runs, hash_u64(store.low), run->older);
    return OK;
}

static status load_page(const struct buffer **out, struct shelf *shelf, const struct run *run,
                        uint64_t number)
{
    uint64_t address = run->address + number * PAGE_RECORDS * record_size(run->rank);
    for (size_t i = 0; i < COUNT_OF(shelf->pages); i++) {
        *out = &shelf->pages[i].records;
        if (shelf->pages[i].address == address)
            return OK;
    }
    struct shelf_page *page = &shelf->pages[shelf->loads++ % COUNT_OF(shelf->pages)];
    size_t count = min_u64(PAGE_RECORDS, run->count - number * PAGE_RECORDS);
    page->address = 0;
    TRY(buffer_reset(&page->records, count * record_size(run->rank)));
    TRY(shelf->io.read(shelf->io.context, address, page->records.data, page->records.size));
    page->address = address;
    *out = &page->records;
    return OK;
}

/* Lookups tend to follow each other, so the search starts at a page that is at hand. */
static uint64_t first_guess(const struct shelf *shelf, const struct run *run, uint64_t pages)
{
    uint64_t latest = shelf->pages[(shelf->loads - 1) % COUNT_OF(shelf->pages)].address;
    uint64_t number = (latest - run->address) / (PAGE_RECORDS * record_size(run->rank));
    return number < pages ? number : pages / 2;
}

static status search(const struct record **out, struct shelf *shelf, const struct run *run,
                     const uint64_t coords[])
{
    unsigned rank = run->rank;
    uint64_t low = 0, end = divide_up(run->count, PAGE_RECORDS);
    for (uint64_t at = first_guess(shelf, run, end); low < end; at = low + (end - low) / 2) {
        const struct buffer *page;
        TRY(load_page(&page, shelf, run, at));
        size_t count = page->size / record_size(rank), before = 0;
        for (size_t step = PAGE_RECORDS; step > 0; step /= 2)
            if (before + step <= count &&
                compare_coords(record_at(page->data, before + step - 1, rank)->coords, coords,
                               rank) < 0)
                before += step;
        const struct record *next = before < count ? record_at(page->data, before, rank) : NULL;
        if (next && compare_coords(next->coords, coords, rank) == 0)
            *out = next;
        if (*out || (next && before > 0))
            return OK;
        *(next ? &end : &low) = next ? at : at + 1;
    }
    return OK;
}

status shelf_get(struct claim *claim, struct shelf *shelf, const struct claim_key *key)
{
    const struct record *found = NULL;
    for (const struct run *run = newest_run(shelf, key->store); run && !found; run = run->older)
        if (compare_coords(run->bounds, key->coords, run->rank) <= 0 &&
            compare_coords(key->coords, run->bounds + run->rank, run->rank) <= 0)
            TRY(search(&found, shelf, run, key->coords));
    if (found)
        *claim = claim_of(found);
    return OK;
}

status shelf_list(struct claim_list *list, struct shelf *shelf, struct digest store)
{
    const struct run *run = newest_run(shelf, store);
    if (!run)
        return OK;
    unsigned rank = run->rank;
    CLEANUP(buffer_free) struct buffer all = {0};
    put_records(&all, list, rank);
    for (; run; run = run->older) {
        uint8_t *records = buffer_extend(&all, run->count * record_size(rank));
        REQUIRE_MEMORY(records);
        TRY(shelf->io.read(shelf->io.context, run->address, records,
                           run->count * record_size(rank)));
    }
    size_t count = all.size / record_size(rank);
    qsort_r(all.data, count, record_size(rank), compare_records, &rank);
    list->claims.count = list->coords.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct record *record = record_at(all.data, i, rank);
        if (i > 0 &&
            !compare_coords(record_at(all.data, i - 1, rank)->coords, record->coords, rank))
            continue;
        TRY(VECTOR_PUSH(&list->claims, claim_of(record)));
        for (unsigned d = 0; d < rank; d++)
            TRY(VECTOR_PUSH(&list->coords, record->coords[d]));
    }
    return OK;
}

status shelf_stores(store_list *stores, const struct shelf *shelf)
{
    size_t kept = 0;
    VECTOR_EACH (store, stores)
        if (!newest_run(shelf, *store))
            stores->items[kept++] = *store;
    stores->count = kept;
    const struct run *run;
    TABLE_EACH (run, &shelf->runs)
        TRY(VECTOR_PUSH(stores, run->store));
    return OK;
}

void shelf_clear(struct shelf *shelf)
{
    table_free(&shelf->runs);
    pool_free(&shelf->pool);
    for (size_t i = 0; i < COUNT_OF(shelf->pages); i++)
        buffer_free(&shelf->pages[i].records);
    *shelf = (struct shelf){.io = shelf->io};
}
