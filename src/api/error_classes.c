/* The H5E calls on classes and their messages. */
#include <string.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/error_codes.h"
#include "api/ids.h"
#include "api/startup.h"

struct error_class {
    const char *name, *library;
};

hid_t H5E_ERR_CLS_g = H5I_INVALID_HID;

status error_codes_start(void)
{
    static struct error_class own = {.name = "HDF5", .library = "tutti"};
    TRY(id_predefine(&H5E_ERR_CLS_g, H5I_ERROR_CLASS, &own));
    return error_messages_start();
}

static status free_object(void *object)
{
    free(object);
    return OK;
}

const char *error_library(hid_t class_id)
{
    const struct error_class *class =
        id_kind(class_id) == H5I_ERROR_CLASS ? id_object(class_id, H5I_ERROR_CLASS) : NULL;
    return class ? class->library : "unknown library";
}

const char *error_text(hid_t code)
{
    const struct error_message *message =
        id_kind(code) == H5I_ERROR_MSG ? id_object(code, H5I_ERROR_MSG) : NULL;
    return message ? message->text : "unknown code";
}

hid_t H5Eregister_class(const char *name, const char *library, const char *version)
{
    API_SCOPE;
    if (!name || !library || !version)
        return api_herr(FAIL(E_ARGUMENT, "the class name, library name or version is NULL"));
    struct error_class *class = malloc(sizeof *class + strlen(name) + strlen(library) + 2);
    if (!class)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    char *name_copy = (char *)(class + 1);
    char *library_copy = stpcpy(name_copy, name) + 1;
    stpcpy(library_copy, library);
    *class = (struct error_class){name_copy, library_copy};
    return id_register(H5I_ERROR_CLASS, class, free_object);
}

static status close_messages_of(hid_t class_id)
{
    AUTO_FREE id_list ids = {0};
    TRY(ids_of_kind(&ids, H5I_ERROR_MSG));
    VECTOR_EACH (id, &ids) {
        const struct error_message *message = id_object(*id, H5I_ERROR_MSG);
        if (!message)
            return error_latest()->code;
        for (int left = message->class_id == class_id ? id_references(*id) : 0; left > 0; left--)
            TRY(id_release(*id, H5I_ERROR_MSG));
    }
    return OK;
}

herr_t H5Eunregister_class(hid_t class_id)
{
    API_SCOPE;
    if (!id_object(class_id, H5I_ERROR_CLASS))
        return -1;
    if (class_id == H5E_ERR_CLS_g)
        return api_herr(FAIL(E_ARGUMENT, "the library's own error class cannot be unregistered"));
    if (id_references(class_id) == 1 && close_messages_of(class_id) != OK)
        return -1;
    return api_herr(id_release(class_id, H5I_ERROR_CLASS));
}

ssize_t H5Eget_class_name(hid_t class_id, char *name, size_t size)
{
    API_SCOPE_CLEARING(false);
    const struct error_class *class = id_object(class_id, H5I_ERROR_CLASS);
    return class ? api_copy_text(name, size, class->name) : -1;
}

hid_t H5Ecreate_msg(hid_t class_id, H5E_type_t kind, const char *text)
{
    API_SCOPE;
    if (kind != H5E_MAJOR && kind != H5E_MINOR)
        return api_herr(FAIL(E_ARGUMENT, "message type %u is neither major nor minor", kind));
    if (!text)
        return api_herr(FAIL(E_ARGUMENT, "the message is NULL"));
    if (!id_object(class_id, H5I_ERROR_CLASS))
        return H5I_INVALID_HID;
    size_t size = strlen(text) + 1;
    struct error_message *message = malloc(sizeof *message + size);
    if (!message)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    *message = (struct error_message){class_id, kind, memcpy(message + 1, text, size)};
    return id_register(H5I_ERROR_MSG, message, free_object);
}

herr_t H5Eclose_msg(hid_t message_id)
{
    API_SCOPE;
    return api_herr(id_release(message_id, H5I_ERROR_MSG));
}

ssize_t H5Eget_msg(hid_t message_id, H5E_type_t *kind, char *text, size_t size)
{
    API_SCOPE_CLEARING(false);
    const struct error_message *message = id_object(message_id, H5I_ERROR_MSG);
    if (!message)
        return -1;
    GIVE(kind, message->kind);
    return api_copy_text(text, size, message->text);
}

static char *copy_message(hid_t message_id, H5E_type_t kind)
{
    const struct error_message *message = id_object(message_id, H5I_ERROR_MSG);
    if (!message)
        return NULL;
    if (message->kind != kind) {
        error_record(E_ARGUMENT, "not a %s error code", kind == H5E_MAJOR ? "major" : "minor");
        return NULL;
    }
    char *copy = strdup(message->text);
    if (!copy)
        error_record(E_MEMORY, "out of memory");
    return copy;
}

char *H5Eget_major(H5E_major_t major)
{
    API_SCOPE_CLEARING(false);
    return copy_message(major, H5E_MAJOR);
}

char *H5Eget_minor(H5E_minor_t minor)
{
    API_SCOPE_CLEARING(false);
    return copy_message(minor, H5E_MINOR);
}
