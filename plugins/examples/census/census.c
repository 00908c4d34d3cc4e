/* A plugin in plain C: it counts the declarations of a module and its imports.
 *
 *     cc -shared -fPIC -I plugins/include plugins/examples/census/census.c -o libpant_census.so
 *     pant --plugin libpant_census.so design.pant
 *
 * Anything larger should read the request with a JSON library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pant_plugin.h"

enum { MESSAGE_SIZE = 512 };

static PantBytes copy_of(const char *text) {
    size_t length = strlen(text);
    uint8_t *data = malloc(length + 1);
    if (data != NULL) {
        memcpy(data, text, length + 1);
    }
    return (PantBytes){data, length};
}

/* A quote inside a JSON string is escaped, so a specification's own text never matches a key. */
static size_t count(PantBytes json, const char *pattern) {
    size_t length = strlen(pattern);
    size_t found = 0;
    for (size_t at = 0; at + length <= json.length; at++) {
        found += memcmp(json.data + at, pattern, length) == 0;
    }
    return found;
}

static PantBytes describe(void) {
    return copy_of("{\"name\": \"census\", \"description\": \"Count the declarations\","
                   " \"stage\": \"typed\", \"options\": []}");
}

static PantBytes run(PantBytes request) {
    char response[MESSAGE_SIZE];
    snprintf(response, sizeof response,
             "{\"status\": \"success\", \"printed\": \"%zu domains, %zu rules, %zu actions\\n\"}",
             count(request, "\"kind\":\"domain\""), count(request, "\"kind\":{\"rule\""),
             count(request, "\"kind\":{\"action\""));
    return copy_of(response);
}

static void release(PantBytes bytes) { free((void *)bytes.data); }

const PantPlugin *pant_plugin(void) {
    static const PantPlugin plugin = {
        PANT_ABI_VERSION, sizeof(PantPlugin), PANT_IR_VERSION, describe, run, release,
    };
    return &plugin;
}
