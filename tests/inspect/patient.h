/* A copy of a specimen, held in memory to be damaged and then given to tutti check. */
#pragma once

#include "../unit/seeded.h"
#include "format/header.h"

extern struct patient {
    uint8_t bytes[1 << 18];
    size_t size;
    char report[1 << 16];
} patient;

void admit(const char *specimen);

/* Addresses in the specimen as it was written. */
uint64_t header_of(const char *path);
uint64_t message_of(const char *path, enum message_type type);
uint64_t chunk_of(const char *path, size_t number);
uint64_t next(uint64_t start, const char *signature, size_t length);
uint64_t last(const char *signature);

uint64_t get(uint64_t address, size_t width);
void put(uint64_t address, uint64_t value, size_t width);

/* The same within the block that starts at `block`, whose checksum is then made right. */
void put_sealed(uint64_t block, uint64_t address, uint64_t value, size_t width);

/* Runs tutti check, and asserts its status and that a line of its report matches a glob. Damage
 * must not be laid on "bystander" unless the glob does so. */
void expect(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
void expect_also(const char *glob);
