/* H5E: classes, messages, stacks and the automatic report. */
#include "observe.h"

static hid_t error_class, major, minor;

static herr_t push(hid_t stack, unsigned line)
{
    return H5Epush2(stack, "file.c", "function", line, error_class, major, minor, "%s %u", "entry",
                    line);
}

static herr_t show(unsigned n, const H5E_error2_t *entry, void *result)
{
    char text[32] = "";
    MUST(H5Eget_msg(entry->min_num, NULL, text, sizeof text));
    printf("%u: %s %s:%u '%s' '%s' %d\n", n, entry->func_name, entry->file_name, entry->line,
           entry->desc, text, entry->cls_id == error_class && entry->maj_num == major);
    return result ? *(herr_t *)result : 0;
}

static herr_t show1(int n, H5E_error1_t *entry, void *context)
{
    printf("%d: %s %s:%u '%s' %d\n", n, entry->func_name, entry->file_name, entry->line,
           entry->desc, entry->maj_num == H5E_ARGS && !context);
    return 0;
}

static void classes_and_messages(void)
{
    char text[8] = "";
    H5E_type_t kind = H5E_MAJOR;
    OBSERVE(H5Eget_class_name(H5E_ERR_CLS, text, sizeof text));
    puts(text);
    OBSERVE(H5Eget_class_name(error_class, NULL, 0));
    OBSERVE(H5Eget_class_name(error_class, text, sizeof text));
    puts(text);
    OBSERVE(H5Eget_msg(minor, &kind, text, sizeof text));
    printf("%s %d\n", text, kind);
    OBSERVE(H5Eget_msg(H5E_DATASET, &kind, NULL, 0) > 0 && kind == H5E_MAJOR);
    OBSERVE(H5Eget_msg(H5E_NOTFOUND, &kind, NULL, 0) > 0 && kind == H5E_MINOR);

    char *copy = H5Eget_major(major);
    puts(copy);
    OBSERVE(H5free_memory(copy));
    OBSERVE(H5Eget_major(minor) == NULL);
    OBSERVE(H5Eget_minor(major) == NULL);

    OBSERVE(H5Eregister_class(NULL, "a", "b"));
    OBSERVE(H5Ecreate_msg(error_class, H5E_MAJOR, NULL));
    OBSERVE(H5Ecreate_msg(error_class, (H5E_type_t)7, "a"));
    OBSERVE(H5Ecreate_msg(major, H5E_MAJOR, "a"));
    OBSERVE(H5Eget_msg(error_class, NULL, NULL, 0));
    OBSERVE(H5Eunregister_class(major));
}

static void default_stack(void)
{
    MUST(H5Eclear2(H5E_DEFAULT));
    for (unsigned line = 1; line <= 3; line++)
        MUST(push(H5E_DEFAULT, line));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, show, NULL));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, show, NULL));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, show, &(herr_t){5}));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, NULL, NULL));
    OBSERVE(H5Epop(H5E_DEFAULT, 1));
    OBSERVE(H5open());
    OBSERVE(H5Eget_num(H5E_DEFAULT));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, show, &(herr_t){-1}));
    OBSERVE(H5Iis_valid(major));
    OBSERVE(H5Eget_num(H5E_DEFAULT));

    for (unsigned line = 0; line < 40; line++)
        MUST(push(H5E_DEFAULT, line));
    OBSERVE(H5Eget_num(H5E_DEFAULT));
    OBSERVE(H5Epop(H5E_DEFAULT, 100));
    OBSERVE(H5Eget_num(H5E_DEFAULT));

    MUST(H5Epush1("old.c", "first", 1, H5E_ARGS, H5E_BADVALUE, "100%s"));
    MUST(H5Epush1("old.c", "second", 2, H5E_ARGS, H5E_BADVALUE, "two"));
    OBSERVE(H5Ewalk1(H5E_WALK_DOWNWARD, show1, NULL));
    OBSERVE(H5Eclear1());
    OBSERVE(H5Eget_num(H5E_DEFAULT));
}

static void own_stacks(void)
{
    hid_t stack = MUST(H5Ecreate_stack());
    MUST(push(stack, 7));
    MUST(push(H5E_DEFAULT, 8));
    MUST(push(H5E_DEFAULT, 9));
    hid_t taken = MUST(H5Eget_current_stack());
    OBSERVE(H5Eget_num(H5E_DEFAULT));
    OBSERVE(H5Ewalk2(taken, H5E_WALK_UPWARD, show, NULL));
    MUST(push(H5E_DEFAULT, 10));
    OBSERVE(H5Eget_num(stack));
    OBSERVE(H5Eget_num(H5E_DEFAULT));
    OBSERVE(H5Eset_current_stack(taken));
    OBSERVE(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, show, NULL));
    OBSERVE(H5Iis_valid(taken));
    OBSERVE(H5Eclear2(stack));
    OBSERVE(H5Eget_num(stack));
    OBSERVE(H5Eclose_stack(stack));
    OBSERVE(H5Eget_num(stack));
    OBSERVE(push(stack, 1));
    OBSERVE(H5Eclose_stack(H5E_DEFAULT));
}

static herr_t count2(hid_t stack, void *calls)
{
    *(int *)calls += stack == H5E_DEFAULT && H5Eget_num(stack) > 0;
    return 0;
}

static herr_t count1(void *calls)
{
    *(int *)calls += 10;
    return 0;
}

static void automatic_report(void)
{
    int calls = 0;
    unsigned is_v2 = 0;
    H5E_auto1_t run1 = NULL;
    H5E_auto2_t run2 = NULL;
    void *context = NULL;
    MUST(H5Eset_auto2(H5E_DEFAULT, count2, &calls));
    OBSERVE(H5Eclose_msg(-1));
    H5E_BEGIN_TRY
    OBSERVE(H5Eclose_msg(-1));
    H5E_END_TRY
    OBSERVE(H5Eget_num(H5E_DEFAULT) > 0);
    OBSERVE(calls);
    OBSERVE(H5Eget_auto2(H5E_DEFAULT, &run2, &context) == 0 && run2 == count2 && context == &calls);
    OBSERVE(H5Eget_auto1(&run1, &context));

    calls = 0;
    MUST(H5Eset_auto1(count1, &calls));
    H5E_BEGIN_TRY
    OBSERVE(H5Eclose_msg(-1));
    H5E_END_TRY
    OBSERVE(H5Eclose_msg(-1));
    OBSERVE(calls);
    OBSERVE(H5Eauto_is_v2(H5E_DEFAULT, &is_v2) == 0 && !is_v2);
    OBSERVE(H5Eget_auto1(&run1, &context) == 0 && run1 == count1);
    OBSERVE(H5Eget_auto2(H5E_DEFAULT, &run2, &context));
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
}

static void closing(void)
{
    hid_t stack = MUST(H5Ecreate_stack());
    MUST(push(stack, 11));
    OBSERVE(H5Iget_ref(minor));
    OBSERVE(H5Eclose_msg(minor));
    OBSERVE(H5Iis_valid(minor));
    OBSERVE(H5Ewalk2(stack, H5E_WALK_UPWARD, show, NULL));
    OBSERVE(H5Eclose_stack(stack));
    OBSERVE(H5Eget_msg(minor, NULL, NULL, 0));
    OBSERVE(H5Eunregister_class(error_class));
    OBSERVE(H5Iis_valid(major));
    OBSERVE(H5Eunregister_class(error_class));
}

int main(void)
{
    H5E_auto2_t initial = NULL;
    OBSERVE(H5Eget_auto2(H5E_DEFAULT, &initial, NULL) == 0 && initial);
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    error_class = MUST(H5Eregister_class("A long class name", "Library", "1.0"));
    major = MUST(H5Ecreate_msg(error_class, H5E_MAJOR, "the major"));
    minor = MUST(H5Ecreate_msg(error_class, H5E_MINOR, "the minor message"));
    classes_and_messages();
    default_stack();
    own_stacks();
    automatic_report();
    closing();
    return 0;
}
