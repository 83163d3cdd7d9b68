/* Free-space managers (format specification III.H): a header, and a list of unused sections of a
 * fractal heap or of the file. */
#pragma once

#include "base/buffer.h"
#include "storage/medium.h"

enum space_client { SPACE_OF_HEAP, SPACE_OF_FILE };

/* Only SECTION_SINGLE is a plain range of a heap. */
enum heap_section { SECTION_SINGLE, SECTION_FIRST_ROW, SECTION_ROW, SECTION_INDIRECT };
enum file_section { SECTION_SIMPLE, SECTION_SMALL, SECTION_LARGE };

/* When a reader that keeps the list in memory resizes it. */
enum { SPACE_EXPAND_PERCENT = 120 };

struct space_manager {
    uint64_t address; /* ADDR_UNDEF if there is none. */
    enum space_client client;
    uint64_t total_size, section_count, largest_allowed;
    unsigned offset_bits, expand_percent;
    uint64_t list, list_size, list_allocated;
};

size_t space_manager_header_size(struct widths widths);

/* The address may be ADDR_UNDEF. */
MUST_CHECK status space_manager_read(struct space_manager *out, struct medium *medium,
                                     uint64_t address);

/* The same, and refuses a heap's manager. */
MUST_CHECK status space_manager_read_of_file(struct space_manager *out, struct medium *medium,
                                             uint64_t address);

/* Appends the sections of one type. A list that does not decode gives none: the first libraries to
 * write these gave sizes fewer bytes. */
MUST_CHECK status space_manager_sections(stretch_list *out, const struct space_manager *manager,
                                         struct medium *medium, unsigned type);

/* An upper bound, which is exact for one section. */
size_t space_manager_list_bound(const struct space_manager *manager, size_t count,
                                struct widths widths);

/* Sorts the sections and appends their list. Sets the manager's totals and list_size. In a
 * file's list, a section that is one of the medium's tails has the type SECTION_LARGE. */
void space_manager_encode_list(struct buffer *out, struct space_manager *manager,
                               stretch_list *sections, unsigned type, const struct medium *medium);
void space_manager_encode_header(struct buffer *out, const struct space_manager *manager,
                                 struct widths widths);

MUST_CHECK status space_manager_destroy(const struct space_manager *manager, struct medium *medium);

/* For VECTOR_SORT. */
int stretch_by_size(const void *a, const void *b);
