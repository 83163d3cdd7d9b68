/* What many_chunks_test writes: each pass overwrites the rows that are multiples of its step. */
#pragma once

enum { DATASETS = 3, ROWS = 10000, COLUMNS = 4, PASSES = 3 };

static const char *const dataset_names[DATASETS] = {"plain", "checked", "also checked"};
static const int pass_steps[PASSES] = {1, 3, 997};

static inline int value_in_pass(int dataset, int row, int column, int pass)
{
    return ((pass * DATASETS + dataset) * ROWS + row) * COLUMNS + column;
}

static inline int final_value(int dataset, int row, int column)
{
    int pass = PASSES - 1;
    while (row % pass_steps[pass] != 0)
        pass--;
    return value_in_pass(dataset, row, column, pass);
}
